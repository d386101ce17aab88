"""Runs the commands of docs/own-data.md, on the published files or else on made-up ones."""

import csv
import os
import random
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

PAGE = Path(__file__).parents[2] / "docs" / "own-data.md"
PLACE = "ncols 30\nnrows 20\nxllcorner 431000\nyllcorner 5411000\ncellsize 25\nNODATA_value -1\n"


def provide_files():
    folder = Path(os.environ.get("POPULACE_TEST_DATA", ""))
    if (folder / "workplace_InVS_tij.dat").is_file():
        shutil.copy(folder / "workplace_InVS_tij.dat", "contacts.dat")
        shutil.copy(folder / "workplace_InVS_metadata.txt", "people.txt")
    else:
        dice, people = random.Random(1), range(450, 542)
        rows = [(100 * t, *dice.sample(people, 2)) for t in range(1, 3000)]
        Path("contacts.dat").write_text("".join(f"{t} {i} {j}\n" for t, i, j in rows))
        Path("people.txt").write_text("".join(f"{i} {'DSE' if i % 2 else 'SRH'}\n" for i in people))
    Path("habitat.asc").write_text(PLACE + "-1 " + "3 " * 599)


def table(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def test_the_whole_job(populace, monkeypatch):
    Path("bin").mkdir()
    Path("bin/populace").symlink_to(populace.path)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    provide_files()
    script = "".join(re.findall(r"^```sh\n(.*?)^```$", PAGE.read_text(), re.MULTILINE | re.DOTALL))
    result = subprocess.run(
        ["sh", "-ec", script], capture_output=True, text=True, timeout=240, check=False
    )
    assert result.returncode == 0, result.stderr

    baseline, isolation = table("baseline.csv"), table("isolation.csv")
    before = sum(int(row["cases"]) < 5 for row in baseline)
    assert 0 < before < len(baseline)
    assert isolation[:before] == baseline[:before]
    assert any(int(row["isolated"]) for row in isolation[before:])
    assert int(table("vaccine.csv")[-1]["vaccinated"]) > 40

    ill = [row for row in table("agents.csv") if row["infected_at"] != "-1"]
    assert len(ill) == int(baseline[-1]["cases"])
    tree = {(row["Source"], row["Target"], row["Tick"]) for row in table("tree.csv")}
    assert tree == {(row["infector"], row["id"], row["infected_at"]) for row in ill} - {
        ("", "492", "0")
    }
    graph = ElementTree.parse("office.graphml")
    pairs = [{edge.get("source"), edge.get("target")} for edge in graph.iterfind(".//{*}edge")]
    assert all({source, target} in pairs for source, target, _ in tree)

    means = [float(row["cases.final.mean"]) for row in table("futures/summary.csv")]
    assert means[0] > means[2] >= 5
    assert Path("grazed.asc").read_text().startswith(PLACE + "-1 ")


def test_single_agents_start_as_told(populace):
    Path("net.csv").write_text("from,to\nann,bo\nbo,j.doe\n")
    Path("people.csv").write_text("id,group\nann,red\nbo,blue\nj.doe,red\n")
    run = ["run", "contact_seir", "--network", "net.csv", "--agent-table", "people.csv"]
    starts = ["j.doe.state=infectious", "bo.state=Vaccinated", "ann.group=blue"]
    starts = [f"--initial={start}" for start in starts]
    rows = populace(*run, *starts, "--steps", 0, "--agents", "-").stdout.splitlines()[1:]
    assert [row.split(",")[:3] for row in rows] == [
        ["ann", "SUSCEPTIBLE", "blue"],
        ["bo", "VACCINATED", "blue"],
        ["j.doe", "INFECTIOUS", "red"],
    ]
    for start, reason in [
        ("cy.state=exposed", 'no agent has the id "cy"'),
        ("ann.stat=exposed", '"state"'),
        ("ann.state=ill", "cannot start as"),
        ("ann.group=7", "cannot start as"),
        ("ann=exposed", "AGENT.LANE=VALUE"),
    ]:
        assert reason in populace.refusal(*run, "--initial", start)
    assert "needs --network" in populace.refusal(*run[:2], *starts)


def test_newborns_never_take_the_ids_of_an_earlier_runs(populace):
    populace("new", "herd", "--template", "agents")
    Path("0.csv").write_text("id\n" + "".join(f"cow{i}\n" for i in range(20)))
    for part in range(3):
        run = ["run", "herd.c", "--agent-table", f"{part}.csv", "--steps", 30]
        lines = populace(*run, "--agents", "-", "--agents-every", 1).stdout.splitlines()[1:]
        rows = [tuple(line.split(",")[:2]) for line in lines]
        assert len(set(rows)) == len(rows)
        youngest = rows[-1][1]
        assert youngest.startswith("new-")
        assert (str(0), youngest) not in rows
        traced = populace(*run, "--trace", youngest).stdout.splitlines()[1:]
        assert [row.split(",")[0] for row in traced] == [t for t, id in rows if id == youngest]
        Path(f"{part + 1}.csv").write_text("id\n" + "".join(f"{id}\n" for _, id in rows[-20::2]))


def test_a_pair_kernel_is_told_where_to_emit(populace):
    Path("meet.c").write_text(
        """#include <populace/model.h>
        POP_MODEL(meet, "Meet", "", AGENTS(dot, 9), WORLD(10, 10));
        POP_POPULATION(dot, PLAIN(f32, x), PLAIN(f32, y));
        POP_LOG(met, AGENT(dot, who));
        POP_PAIR_KERNEL(look, dot, dot, 2) {
            pop_emit(met, other_slot);
        }
        """
    )
    message = populace.refusal("run", "meet.c")
    assert "meet.c:6:" in message
    assert "emit from a kernel after it" in message


def test_a_film_leaves_given_coordinates_alone(populace):
    Path("net.csv").write_text("from,to\nann,bo\nbo,cy\n")
    Path("people.csv").write_text("id,x,y\nann,-84.35,39.1\nbo,-84.36,39.2\ncy,-84.3,39.3\n")
    run = ["run", "contact_seir", "--network", "net.csv", "--agent-table", "people.csv"]
    run += ["--steps", 2, "--agents", "-"]
    filmed = populace(*run, "--frames", "film", "--picture-size", 32).stdout
    assert filmed == populace(*run).stdout
    assert filmed.endswith(",-84.3,39.3\n")


def test_given_cells_must_exist_and_are_the_ones_taken(populace):
    run = ["run", "sugarscape", "--agent-table", "foragers.csv", "--steps", 0, "--cells", "-"]
    Path("foragers.csv").write_text("id,cell\n1,3\n2,2499\n")
    taken = [row for row in populace(*run).stdout.splitlines() if row.endswith(",1")]
    assert [row.split(",")[:2] for row in taken] == [["3", "0"], ["49", "49"]]
    Path("foragers.csv").write_text("id,cell\n1,3\n2,2500\n")
    assert "the place 2500, but land has 2500" in populace.refusal(*run)


def test_one_person_can_have_a_random_network_of_no_contacts(populace):
    alone = ["--set", "num_agents=1", "--set", "network=Random", "--set", "mean_degree=0"]
    assert populace.json("run", "contact_seir", *alone)["stats"]["cases"] == 1


def test_agents_placed_apart_keep_clear_of_given_cells(populace):
    run = ["run", "sugarscape", "--agent-table", "some.csv", "--steps", 0, "--agents", "-"]
    run += ["--set", "grid_width=3", "--set", "grid_height=2"]
    Path("some.csv").write_text("id,cell,vision\na,,1\nb,4,1\nc,,1\nd,0,1\ne,,1\nf,,1\n")
    placings = set()
    for seed in range(12):
        agents = csv.DictReader(populace(*run, "--seed", seed).stdout.splitlines())
        cells = [int(agent["cell"]) for agent in agents]
        assert (cells[1], cells[3]) == (4, 0)
        assert sorted(cells) == list(range(6))
        placings.add(tuple(cells))
    assert len(placings) > 4
    Path("some.csv").write_text("id,cell\na,4\nb,4\n")
    assert "given the place 4 twice" in populace.refusal(*run)
