import copy
import ctypes
import inspect
import io
import pickle
import pydoc
import re
from pathlib import Path

import numpy as np
import pandas as pd
import populace
import pytest

SMALL = {"grid_width": 32, "grid_height": 24}
COUNTER = """
#include <populace/model.h>
POP_MODEL(counter, "Counter", "Counts", AGENTS(thing, 4), INT(by, "By", 1, 0, 200),
          TABLE(weights, "Weights", 2, 3, 0, 9, (1, 2, 3, 4, 5, 6)));
POP_POPULATION(thing, PLAIN(u8, total));
POP_KERNEL(add, thing) {
    me.total += p->by;
}
#ifdef POP_HOST
POP_STEP {
    pop_run(sim, add);
}
POP_STATS(SCALAR(sum, "Sum"), SCALAR(corner, "Corner")) {
    out->sum = pop_sum(sim, thing_total);
    out->corner = (double)pop_table_cell(sim, p->weights, 0, 2);
}
#endif
"""


@pytest.fixture(scope="module")
def counter():
    return populace.Model.from_source(COUNTER)


@pytest.mark.parametrize("id", populace.shipped())
def test_every_model_repeats_the_command_line(id, hash_of):
    sim = populace.Simulation(id, seed=5)
    sim.step()
    sim.step(2)
    assert sim.state_hash == hash_of(id, "--seed", 5, "--steps", 3)


def test_statistics_are_those_of_the_command_line(command):
    text = command("run", "predator_prey", "--steps", 10, "--every", 4, "--stats", "-")
    expected = pd.read_csv(io.StringIO(text), dtype=str).astype(float)
    frame = populace.run("predator_prey", steps=10, every=4)
    assert list(frame.index) == [0, 4, 8, 10]
    pd.testing.assert_frame_equal(frame.reset_index().astype(float), expected, check_exact=True)


def test_a_schedule_holds_however_the_ticks_are_taken(hash_of):
    words = ["--set", "grid_width=32", "--set", "grid_height=24", "--steps", 12]
    words += ["--set", "infection_rate=0.05@3", "--set", "recovery_rate=0.5@infected > 100"]
    expected = hash_of("sir", *words, "--act", "seed_outbreak@0", "--act", "seed_outbreak@6")
    schedule = {
        "infection_rate": {3: 0.05},
        "set": "recovery_rate=0.5@infected > 100",
        "act": {"seed_outbreak": [0, 6]},
    }
    whole, pieces = (populace.Simulation("sir", **SMALL, **schedule) for _ in range(2))
    whole.run(12)
    pieces.step()
    pieces.run(until=6)
    for _ in range(6):
        pieces.step()
    assert whole.state_hash == pieces.state_hash == expected


def test_editing_and_acting_equal_a_schedule():
    scheduled = populace.Simulation("sir", **SMALL, infection_rate={2: 0.1}, act="seed_outbreak@2")
    scheduled.step(5)
    sim = populace.Simulation("sir", **SMALL)
    sim.step(2)
    sim.params.infection_rate = 0.1
    sim.act("seed_outbreak")
    sim.step(3)
    assert sim.state_hash == scheduled.state_hash
    assert sim.params["infection_rate"] == 0.1


def test_an_event_that_would_never_happen_is_refused():
    with pytest.raises(populace.InputError, match="due at tick 11"):
        populace.run("sir", 10, act="seed_outbreak@11", **SMALL)


def test_a_condition_ends_a_run():
    frame = populace.Simulation("sir", **SMALL).run(500, stop="infected == 0")
    assert frame.infected.iloc[-1] == 0 < frame.infected.iloc[-2]


def test_values_of_every_kind():
    given = {"num_agents": 1e2, "directed": np.True_, "network": "geometric"}
    sim = populace.models.virus_network(**given, recovery_chance=np.float32(0.3))
    assert [sim.params[id] for id in given] == [100, True, "Geometric"]
    assert sim.params.recovery_chance == 0.3


def test_a_table_parameter(counter):
    weights = np.arange(6).reshape(2, 3)
    for given in ({"weights": weights}, {"table": {"weights": weights}}):
        sim = counter(**given)
        assert sim.stats["corner"] == 2
        assert (sim.params.weights == weights).all()
    with pytest.raises(populace.InputError, match=r"shape \(2, 3\), not \(3, 2\)"):
        counter(weights=weights.T)


def test_help_and_completion_know_the_parameters():
    model = populace.models.sir
    assert "Infection rate: 0 to 1" in pydoc.render_doc(model)
    assert inspect.signature(model).parameters["recovery_rate"].default == 0.05
    assert "sir" in dir(populace.models)
    sim = model(**SMALL)
    assert "infection_rate" in dir(sim.params)
    assert "cell" in dir(sim)
    assert "state" in dir(sim.cell)


@pytest.mark.parametrize(
    ("keywords", "kind", "message"),
    [
        ({"recovery_rat": 0.1}, ValueError, 'did you mean "recovery_rate"'),
        ({"recovery_rate": 2}, ValueError, "from 0 to 1"),
        ({"recovery_rate": None}, ValueError, "from 0 to 1"),
        ({"recovery_rate": "0.1\0"}, ValueError, "null character"),
        ({"seed": -1}, ValueError, "seed must be a whole number"),
        ({"threads": 1.5}, ValueError, "threads must be a whole number"),
        ({"device": "tpu"}, ValueError, "choose from cpu, gpu, opencl"),
        ({"device_number": 2}, ValueError, "needs device="),
        ({"act": "nothing@3"}, ValueError, "nothing"),
    ],
)
def test_wrong_input(keywords, kind, message):
    with pytest.raises(kind, match=message) as caught:
        populace.Simulation("sir", **SMALL, **keywords)
    assert isinstance(caught.value, populace.Error)


def test_too_large_is_a_memory_error():
    with pytest.raises(MemoryError):
        populace.Simulation("boids", num_agents=2**31 - 1)


def test_a_refused_edit_changes_nothing():
    sim = populace.Simulation("sir", **SMALL)
    with pytest.raises(ValueError, match="reload parameter"):
        sim.params.grid_width = 5
    with pytest.raises(AttributeError, match=r"sim\.params\.infection_rate"):
        sim.infection_rate = 0.5
    with pytest.raises(ValueError, match="ticks must be"):
        sim.step(-1)
    assert not hasattr(sim.params, "nothing")
    sim.step()
    assert sim.tick == 1


def test_a_failed_model_keeps_its_series_and_can_be_reset(counter):
    sim = counter(by=100)
    with pytest.raises(populace.ModelError, match="total"):
        sim.run(5)
    assert list(sim.series["sum"]) == [0, 400, 800]
    with pytest.raises(populace.ModelError):
        sim.step()
    sim.reset()
    sim.step()
    assert sim.stats["sum"] == 400


def test_loading_a_model_leaves_other_modules_their_own_libraries(counter):
    everyones = ctypes.CDLL(None)
    assert hasattr(everyones, "pop_run")
    assert not hasattr(everyones, "csv_parse")


def test_a_mistake_in_a_source_names_its_line():
    with pytest.raises(populace.InputError, match=r"mine\.c:7"):
        populace.Model.from_source(COUNTER.replace("p->by", "p->bye"), name="mine.c")


def test_a_model_file_pickles_with_its_text(tmp_path):
    path = tmp_path / "counter.c"
    path.write_text(COUNTER)
    saved = pickle.dumps(populace.Model(path))
    path.unlink()
    assert list(populace.run(pickle.loads(saved), 2, by=3)["sum"]) == [0, 12, 24]


def test_copies_checkpoints_and_pickles_go_on_alike(tmp_path):
    schedule = {"wolf_gain": {8: 20}, "regrowth": {"sheep < 200": 5}}
    sim = populace.Simulation("predator_prey", seed=2**64 - 1, **schedule)
    sim.step(5)
    sim.save(tmp_path / "five")
    others = [
        copy.deepcopy(sim),
        pickle.loads(pickle.dumps(sim)),
        populace.Simulation("predator_prey", resume=tmp_path / "five", **schedule),
        populace.Simulation("predator_prey", resume=tmp_path / "five"),
    ]
    expected = sim.run(10)
    for other in others:
        pd.testing.assert_frame_equal(other.run(10), expected, check_exact=True)
        assert (other.state_hash, other.seed) == (sim.state_hash, 2**64 - 1)


def test_reset_with_a_seed_equals_building_with_it():
    sim = populace.Simulation("predator_prey")
    sim.step(5)
    sim.reset(seed=9)
    assert sim.state_hash == populace.Simulation("predator_prey", seed=9).state_hash


def test_threads_and_devices_change_nothing():
    sims = [
        populace.Simulation("sir", **SMALL, **machine)
        for machine in ({"threads": 1}, {"threads": 3}, {"device": "opencl"})
    ]
    for sim in sims:
        sim.step(2)
        with sim.cell.edit("state") as state:
            state[3:6, 4:9] = 1
        sim.step(2)
    assert len({sim.state_hash for sim in sims}) == 1
    assert sims[1].threads == 3
    assert sims[2].device != sims[0].device == "cpu"


def test_a_closed_simulation_says_so():
    with populace.Simulation("sir", **SMALL) as sim:
        cells = sim.cell
    for use in (sim.step, lambda: sim.stats, lambda: cells.state):
        with pytest.raises(populace.StateError, match="closed"):
            use()


def test_progress_bar(capsys):
    populace.run("sir", 7, progress=True, **SMALL)
    assert "7/7" in capsys.readouterr().err


def test_every_public_function_is_bound():
    from populace._native import lib

    headers = Path(populace.include_folder(), "populace").rglob("*.h")
    declared = re.findall(r"^POP_API[^;(]*?(\w+)\(", "".join(map(Path.read_text, headers)), re.M)
    assert len(declared) > 200
    assert [name for name in declared if "__" not in name and name not in dir(lib)] == []


def test_parameters_are_an_attribute_that_completion_can_enter_and_copy_as_values():
    sim = populace.Simulation("sir", grid_width=8, grid_height=8)
    assert "infection_rate" in dir(inspect.getattr_static(sim, "params"))
    before = copy.copy(sim.params)
    sim.params.infection_rate = 0.9
    assert before["infection_rate"] == 0.3
