"""Panels, histories, files and films, against those of the command line."""

import pickle
from pathlib import Path

import pandas as pd
import populace
import pytest

TESTS = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def same_files(ours, theirs):
    return Path(ours).read_bytes() == Path(theirs).read_bytes()


def test_a_loop_gives_the_agents_and_statistics_of_every_nth_tick(command):
    sim = populace.Simulation("virus_network", num_agents=50, act={"rewire": [4, 6]})
    states = {tick: sim.agents().state for tick in sim.iterate(10, every=4)}
    sim.write_chart("ours.svg")
    options = "--set num_agents=50 --act rewire@4 --act rewire@6 --steps 10 --every 4"
    outputs = "--agents a.csv --agents-every 4 --stats s.csv --svg theirs.svg"
    command("run", "virus_network", *options.split(), *outputs.split())
    expected = pd.read_csv("a.csv", index_col=["tick", "id"]).state
    assert pd.concat(states).to_dict() == expected.to_dict()
    assert sim.series.equals(pd.read_csv("s.csv", index_col="tick").astype(float))
    assert same_files("ours.svg", "theirs.svg")


@pytest.mark.parametrize("every", [1, 7, 1000])
def test_a_loop_stops_where_a_run_does(every):
    sim = populace.Simulation("sir", grid_width=64, grid_height=64, stop="recovered > 1000")
    expected = sim.copy().run(500, every=every)
    assert list(sim.iterate(500, every=every)) == expected.index.tolist()
    assert sim.series.equals(expected)
    assert 0 < sim.tick < 500


@pytest.mark.parametrize(
    ("model", "settings", "table", "lane"),
    [
        ("boltzmann_wealth", {"num_agents": 20, "history_ticks": 3}, "person", "wealth"),
        (TESTS / "cli/models/towns.c", {"fate": 2}, "person", "at"),
        (TESTS / "models/keepsake.c", {}, "person", "first"),
    ],
)
def test_histories(command, model, settings, table, lane):
    sim = populace.Simulation(model, **settings)
    assert sim.history(table, lane).empty
    sim.step(5)
    options = [f"--set={id}={value}" for id, value in settings.items()]
    command("run", model, *options, "--steps", 5, "--history", "theirs.csv")
    expected = [line.split(",", 1)[1] for line in Path("theirs.csv").read_text().splitlines()[1:]]
    assert sim.history(table, lane).to_csv(header=False).splitlines() == expected != []


@pytest.mark.parametrize("ending", ["csv", "graphml"])
def test_networks(command, ending):
    sim = populace.Simulation("virus_network", num_agents=50)
    sim.step(3)
    sim.write_network(Path(f"ours.{ending}"))
    options = f"--set num_agents=50 --steps 3 --network-out theirs.{ending}"
    command("run", "virus_network", *options.split())
    assert same_files(f"ours.{ending}", f"theirs.{ending}")


def test_a_raster_keeps_its_place_and_projection():
    header = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n"
    Path("given.asc").write_text(header + "0 1 2\n2 0 0\n")
    Path("given.prj").write_text('GEOGCS["WGS 84"]')
    populace.Simulation("sir", raster={"state": "given.asc"}).write_raster("ours.asc")
    words = Path("ours.asc").read_text().split()
    assert (words[:10], words[-6:]) == (header.split(), list("012200"))
    assert same_files("ours.prj", "given.prj")


def test_pictures_and_frames(command):
    sim = populace.Simulation("virus_network", num_agents=50)
    with sim.film("ours", size=(96, 64)) as film:
        for _ in sim.iterate(4, every=2):
            film.add_frame()
    sim.write_picture("ours.png", (96, 64))
    options = "--set num_agents=50 --steps 4 --picture-size 96x64"
    command("run", "virus_network", *options.split(), "--frames=theirs", "--frames-every=2")
    frames = sorted(Path("theirs").iterdir())
    assert len(frames) == len(list(Path("ours").iterdir())) == 3
    assert all(same_files(Path("ours", frame.name), frame) for frame in frames)
    assert Path("ours.png").read_bytes()[16:24].hex() == "0000006000000040"


def test_a_film_and_its_simulation_do_not_outlive_each_other():
    sim = populace.Simulation("virus_network", num_agents=50)
    with sim.film("frames") as film:
        for end in (sim.close, sim.reset):
            with pytest.raises(populace.StateError, match="inside"):
                end()
    with pytest.raises(populace.StateError, match="ended"):
        film.add_frame()


def test_a_refused_output_leaves_nothing():
    grid = populace.Simulation("sir", grid_width=8, grid_height=8)
    graph = populace.Simulation("virus_network", num_agents=50)
    for write in (grid.write_network, grid.write_chart, graph.write_raster, graph.write_network):
        with pytest.raises(populace.Error):
            write("out.gml")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "clone", [populace.Simulation.copy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_logs_what_happens_from_then_on(clone):
    sim = populace.Simulation("contact_seir", log=True)
    sim.step(5)
    second = clone(sim)
    sim.step(10)
    second.step(10)
    later = sim.events("change").query("tick > 5").reset_index(drop=True)
    assert len(later) and second.events("change").equals(later)
