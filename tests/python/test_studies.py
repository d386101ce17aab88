import multiprocessing
import os
import pickle
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import populace
import pytest
from matplotlib.figure import Figure

FIXED = {"grid_width": 24, "grid_height": 24, "steps": 10}
SWEEP = {**FIXED, "vary": {"infection_rate": np.array([0.1, 0.2, 0.3])}, "reps": 4, "seed": 2**63}
FRAGILE = """
#include <populace/model.h>
POP_MODEL(fragile, "Fragile", "Crashes", AGENTS(thing, 1), INT(fate, "Fate", 0, 0, 2));
POP_POPULATION(thing, PLAIN(u8, unused));
#ifdef POP_HOST
POP_STEP {
    if (p->fate == 1)
        __builtin_trap();
    if (p->fate == 2)
        pop_fail(sim, "no luck");
}
POP_STATS(SCALAR(ticks, "Ticks")) {
    out->ticks = (double)pop_tick(sim);
}
#endif
"""


@pytest.fixture(scope="module")
def results():
    return populace.sweep("sir", **SWEEP)


def alone(run, **keywords):
    return populace.Simulation("sir", grid_width=24, grid_height=24, seed=run.seed, **keywords)


def assert_same_tables(results, expected):
    for name in ("runs", "summary", "series"):
        pd.testing.assert_frame_equal(getattr(results, name), getattr(expected, name))


def test_each_run_of_a_sweep_equals_that_run_alone(results):
    assert len(results.runs) == 12
    for run in results.runs.rename(columns={"infected.mean": "mean"}).itertuples():
        sim = alone(run, infection_rate=run.infection_rate)
        series = sim.run(10)
        assert sim.state_hash == run.state_hash
        assert run.mean == series.infected.iloc[1:].mean()
        kept = results.series.xs((run.point, run.replicate), level=[0, 1])
        assert (kept == series).all(axis=None)
    assert len(results.plot("infected", ax=Figure().subplots()).collections) == 3


@pytest.mark.parametrize(
    "executor",
    [
        lambda: ThreadPoolExecutor(2),
        lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    ],
)
def test_an_executor_changes_nothing(executor, results):
    with executor() as pool:
        assert_same_tables(populace.sweep("sir", **SWEEP, executor=pool, chunk_size=5), results)


def test_a_file_and_the_command_line_give_the_same_study(tmp_path, command):
    spec = tmp_path / "study.yaml"
    spec.write_text("model: predator_prey\nsteps: 5\nvary:\n  wolf_gain: [10, 20]\n")
    command("sweep", spec, "--reps", 2, "--out", tmp_path / "out")
    assert_same_tables(populace.sweep(spec=spec, reps=2), populace.Results(tmp_path / "out"))


def test_a_folder_keeps_its_runs(tmp_path, results):
    done = []
    populace.sweep("sir", **{**SWEEP, "reps": 2}, out=tmp_path)
    assert_same_tables(populace.sweep("sir", **SWEEP, out=tmp_path, progress=done.append), results)
    assert done[-1] == 12
    with pytest.raises(populace.InputError, match="steps"):
        populace.sweep("sir", **{**SWEEP, "steps": 11}, out=tmp_path)


def test_levels_that_are_tables_and_a_misspelt_parameter():
    peaks = [np.eye(2), np.full((2, 2), 0.5)]
    runs = populace.sweep("sugarscape", vary={"peaks": peaks}, steps=0).runs
    assert list(runs.state_hash) == [populace.models.sugarscape(peaks=p).state_hash for p in peaks]
    with pytest.raises(populace.InputError, match='did you mean "grid_width"'):
        populace.sweep("sir", grid_widht=3)


def test_a_search_fits_a_frame():
    observed = populace.run("sir", **FIXED, infection_rate=0.2)[["infected"]]
    study = {**FIXED, "vary": {"infection_rate": "0:0.4:0.05"}, "observed": observed, "reps": 1}
    with ThreadPoolExecutor(2) as pool:
        tried = populace.sweep("sir", **study, search={"budget": 30}, executor=pool).search
    assert list(tried.infection_rate[tried.objective == 0]) == [0.2]


def test_a_crash_is_a_row_and_a_warning():
    model = populace.Model.from_source(FRAGILE)
    with pytest.warns(RuntimeWarning, match="2 of 3 runs failed"):
        runs = populace.sweep(model, vary={"fate": range(3)}, steps=2).runs
    assert list(runs.status) == ["ok", "crashed", "failed"]
    with pytest.raises(populace.Error, match="no luck"):
        populace.evaluate(model, {"fate": [0, 2]})


@pytest.mark.parametrize(
    "go",
    [
        lambda: populace.sweep("sir", **{**FIXED, "steps": 10**9}, keep_series="none"),
        lambda: populace.evaluate("sir", {"infection_rate": 0.1}, **{**FIXED, "steps": 10**9}),
    ],
)
def test_ctrl_c_ends_a_study(go):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        go()


def test_a_batch_gives_the_runs_of_a_sweep(results):
    shared = {key: value for key, value in SWEEP.items() if key != "vary"}
    with populace.Batch("sir", ["infection_rate"], measures=["infected.max"], **shared) as batch:
        points = [[0.1], [0.2], [0.3]]
        assert list(batch.runs(points)["infected.max"]) == list(results.runs["infected.max"])
        means = list(results.summary["infected.max.mean"])
        assert list(batch(points)["infected.max"]) == pytest.approx(means)
        with ThreadPoolExecutor(3) as pool:
            singly = list(pool.map(lambda point: batch(point).iloc[0, 0], points))
        assert singly == pytest.approx(means)
        assert pickle.loads(pickle.dumps(batch))([0.1]).iloc[0, 0] == singly[0]
        for wrong in ([[1.5]], [[np.nan]], [[0.1, 0.2]], {"recovery_rate": 0.1}):
            with pytest.raises(populace.InputError):
                batch(wrong)


def test_a_batch_takes_choices_and_ticks_of_actions():
    points = pd.DataFrame({"action.rewire": [3, "never"], "network": ["Geometric", "Random"]})
    given = {"num_agents": 200, "initial_outbreak_size": 50}
    found = populace.evaluate("virus_network", points, steps=20, **given)["infected.mean"]
    for value, own in zip(found, [{"act": "rewire@3", "network": 1}, {}], strict=True):
        assert value == populace.run("virus_network", 20, **given, **own).infected.iloc[1:].mean()
    with pytest.raises(populace.InputError, match="whole number"):
        populace.evaluate("virus_network", {"average_node_degree": 2.5})


def test_pickled_results_outlive_their_temporary_folder():
    results = populace.sweep("sir", grid_width=8, grid_height=8, steps=3, reps=2)
    saved, runs, folder = pickle.dumps(results), results.runs, results.folder
    del results
    assert not folder.exists()
    pd.testing.assert_frame_equal(pickle.loads(saved).runs, runs)
