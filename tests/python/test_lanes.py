import gc
import io
from pathlib import Path

import numpy as np
import pandas as pd
import populace
import pytest
from populace._native import ffi, lib
from populace.tables import pinned

TESTS = Path(__file__).parents[1]


def lanes_of(sim):
    return [sim[table][lane] for table in sim.model.tables for lane in sim[table]]


def test_a_lane_is_read_only_and_no_copy():
    sim = populace.Simulation("virus_network", num_agents=100)
    state = sim.node.state
    assert np.shares_memory(state, sim["node"]["state"])
    assert np.bincount(state).tolist() == [97, 3]
    with pytest.raises(ValueError, match="read-only"):
        state[0] = 1
    with pytest.raises(ValueError, match="WRITEABLE"):
        state.flags.writeable = True


def test_a_lane_that_nobody_keeps_is_never_moved():
    sim = populace.Simulation("virus_network", num_agents=100)
    address = sim.node.state.ctypes.data
    sim.step()
    assert sim.node.state.ctypes.data == address


@pytest.mark.parametrize("id", populace.shipped())
def test_kept_arrays_keep_their_values_and_change_no_result(id):
    sim, kept = populace.Simulation(id), []
    for change in (sim.step, sim.step, lambda: sim.step(2)):
        kept += [(lane, lane.copy()) for lane in lanes_of(sim)]
        change()
    unwatched = populace.Simulation(id)
    unwatched.step(4)
    assert sim.state_hash == unwatched.state_hash
    for change in (lambda: sim.reset(seed=2), sim.close):
        kept += [(lane, lane.copy()) for lane in lanes_of(sim)]
        change()
    assert all(np.array_equal(lane, values) for lane, values in kept)


def test_pinned_memory_outlasts_growth_and_the_simulation():
    """Lanes this large are mapped, so reading a freed one would crash."""
    sim = populace.Simulation("predator_prey", initial_sheep=2**19, sheep_reproduce=1)
    with sim._handle as pointer:
        energy = pinned(pointer, sim.sheep._find("energy"))[1:]
        expected = energy.copy()
        lib.pop_spawn(pointer, [sim.sheep._part])
        grown = pinned(pointer, sim.sheep._find("energy"))
        assert lib.pop_sim_step(pointer, 1, ffi.NULL) == lib.POP_OK
    assert not np.shares_memory(energy, grown)
    del sim
    gc.collect()
    assert np.array_equal(energy, expected)
    assert np.isfinite(grown).all()


def test_arrays_free_their_memory():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * 4096

    sim = populace.Simulation("game_of_life", grid_width=2048, grid_height=2048)
    table, before = sim[sim.model.tables[0]], resident()
    for _ in range(50):
        kept = table[table.lanes[0]]
        sim.step()
    assert resident() - before < 10 * kept.nbytes


def test_a_write_keeps_neighbour_counts_right():
    sim = populace.Simulation("virus_network", num_agents=3000, directed=True)
    sim.step(3)
    with sim.node.edit("state") as state:
        state[2000:2500] = 1
    sick = sim.node.state == 1
    sim.step()
    expected = np.bincount(sim.contacts.target[sick[sim.contacts.source]], minlength=3000)
    assert np.array_equal(sim.node.sick_contacts, expected)


def test_a_write_reaches_a_lane_that_is_held_as_bits():
    sim = populace.Simulation("game_of_life", grid_width=70, grid_height=9)
    sim.step()
    table = sim[sim.model.tables[0]]
    cells = np.random.default_rng(1).integers(0, 2, (9, 70))
    table[table.lanes[0]] = cells
    sim.step()
    near = sum(np.roll(cells, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - cells
    assert np.array_equal(table[table.lanes[0]], (near == 3) | (near + cells == 3))


def test_states_by_name():
    sim = populace.Simulation("virus_network", num_agents=4, average_node_degree=1)
    sim.node.state = "RESISTANT"
    assert sim.stats["resistant"] == 4
    sim.node.state = pd.Series(["INFECTED", "SUSCEPTIBLE", "RESISTANT", "INFECTED"])
    assert sim.node.state.tolist() == [1, 0, 2, 1]


@pytest.mark.parametrize(
    ("table", "lane", "values", "message"),
    [
        ("node", "state", 3, "cannot hold 3"),
        ("node", "state", "SICK", "choose from SUSCEPTIBLE"),
        ("node", "timer", 256, "cannot hold 256"),
        ("node", "timer", -1, "cannot hold -1"),
        ("node", "timer", 0.5, "cannot hold 0.5"),
        ("node", "timer", [1, 2], r"shape \(50,\), not \(2,\)"),
        ("node", "timer", None, "holds numbers"),
        ("node", "x", np.nan, "cannot hold nan"),
        ("node", "x", 1e300, "cannot hold 1e"),
        ("node", "stat", 0, 'did you mean "state"'),
        ("contacts", "source", 0, "adding and removing edges"),
    ],
)
def test_a_refused_write_changes_nothing(table, lane, values, message):
    sim = populace.Simulation("virus_network", num_agents=50)
    before = sim.state_hash
    with pytest.raises(populace.InputError, match=message):
        setattr(sim[table], lane, values)
    assert sim.state_hash == before


def test_an_edit_that_goes_wrong_writes_nothing():
    sim = populace.Simulation("virus_network", num_agents=50)
    with pytest.raises(ZeroDivisionError), sim.node.edit("timer") as timer:
        timer[:] = 7
        _ = 1 / 0
    with pytest.raises(populace.StateError, match="ran while"), sim.node.edit("timer") as timer:
        timer[:] = 7
        sim.step()
    assert not sim.node.timer.any()


def test_lanes_hold_the_living_alone():
    sim = populace.Simulation("predator_prey")
    sim.step(30)
    ids = sim.sheep.ids
    assert len(sim.sheep) == len(sim.sheep.energy) == sim.stats["sheep"] < ids.max()
    assert (np.diff(ids) > 0).all()
    sim.sheep.energy = ids
    assert sim.sheep.to_frame().energy.tolist() == ids.tolist()


def test_edges_index_the_lanes_after_deaths(command):
    sim = populace.Simulation("team_assembly")
    sim.step(200)
    people, links = (sim[name] for name in sim.model.tables[:2])
    assert people.ids.max() > len(people) > max(links.source.max(), links.target.max())
    with sim._handle as pointer:
        slots = pinned(pointer, links._find("source")).tolist()
        expected = [lib.pop_id(pointer, [people._part], slot) for slot in slots]
    assert people.ids[links.source].tolist() == links.to_frame().source.tolist() == expected


def test_references_are_indices_too():
    sim = populace.Simulation("contact_seir", num_agents=4, mean_degree=2, groups=1)
    sim.person.infector = [3, populace.NONE, 0, 0]
    assert sim.person.infector.tolist() == [3, populace.NONE, 0, 0]
    assert sim.person.to_frame().infector.tolist() == [3, pd.NA, 0, 0]
    with pytest.raises(populace.InputError, match="no row 4"):
        sim.person.infector = 4


def as_csv_reads(frame):
    return pd.read_csv(io.StringIO(frame.to_csv()))


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("predator_prey", {}),
        ("contact_seir", {"num_agents": 200}),
        ("insect_cohorts", {}),
        ("sir", {"grid_width": 5, "grid_height": 3}),
        (TESTS / "cli/models/towns.c", {"fate": 2}),
    ],
)
def test_agents_are_those_of_the_command_line(model, settings, command):
    words = [word for id, value in settings.items() for word in ("--set", f"{id}={value}")]
    text = command("run", model, *words, "--steps", 20, "--agents", "-")
    sim = populace.Simulation(model, **settings)
    sim.step(20)
    expected = pd.read_csv(io.StringIO(text))
    pd.testing.assert_frame_equal(as_csv_reads(sim.agents()), expected, check_dtype=False)


def test_events_tell_who_infected_whom():
    sim = populace.Simulation("contact_seir", num_agents=300, log=True)
    sim.step(20)
    events, people = sim.events("infection").set_index("person"), sim.person.to_frame()
    infected = people[people.infected_at >= 0]
    assert len(infected) > 20
    assert events.sort_index().infector.tolist() == infected.infector.tolist()
    assert "RECOVERED" in set(sim.events("change").state)
    sim.reset()
    assert len(sim.events("infection")) == sim.params.index_cases
    with pytest.raises(populace.StateError, match="log=True"):
        populace.Simulation("contact_seir").events("infection")


@pytest.mark.parametrize("id", populace.shipped())
def test_no_member_hides_a_table_or_a_lane(id):
    sim = populace.Simulation(id)
    for table in sim:
        assert isinstance(getattr(sim, table), populace.Table)
        assert all(isinstance(getattr(sim[table], lane), np.ndarray) for lane in sim[table])
    assert not {"kind", "name", "shape", "size", "type", "id"} & set(dir(populace.Table))


def test_a_series_is_matched_by_id():
    sim = populace.Simulation("predator_prey", grid_width=30, grid_height=20)
    sim.step(10)
    before, energy, land = sim.state_hash, sim.wolf.to_frame().energy, sim.land.to_frame()
    sim.wolf.energy = energy.sort_values()
    sim.wolf.energy = energy.reset_index(drop=True)
    sim.land.countdown = land.countdown.sort_values().swaplevel()
    assert sim.state_hash == before
    for wrong in (energy.iloc[1:], energy.rename(lambda id: id + 1), pd.concat([energy, energy])):
        with pytest.raises(populace.InputError, match="each row of wolf once"):
            sim.wolf.energy = wrong


def test_objects_and_states_in_any_case_are_taken_and_masked_values_are_not():
    sim = populace.Simulation("virus_network", num_agents=3)
    sim.node.state = np.array([2, 0, 1], object)
    assert sim.node.state.tolist() == [2, 0, 1]
    sim.node.state = ["infected", "Resistant", "SUSCEPTIBLE"]
    assert sim.node.state.tolist() == [1, 2, 0]
    with pytest.raises(populace.InputError, match="masked"):
        sim.node.state = np.ma.masked_equal([0, 1, 2], 1)
