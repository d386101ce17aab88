"""The examples against the C models, and models in Python under every tool."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import populace
import pytest
from populace import modelling as m
from scipy import stats
from test_browser import hash_in_the_page

from bench.app_client import Page

EXAMPLES = Path(__file__).parents[2] / "examples/python"
PREY = EXAMPLES / "predator_prey.py"
COMMAND = [sys.executable, "-m", "populace"]

# As a notebook would run it: the class, a function and a number, in no module that can be imported.
CELL = """
from populace.modelling import *

def grown(height):
    return height + STEP

class Tower(Definition):
    limit = Int(100)
    height = Global(float)

    def step(self):
        self.height = grown(self.height) + self.draws(1).uniform("wobble")[0]
        assert self.height < self.limit, "it fell"

    @stats("height")
    def measure(self):
        return self.height

STEP = 2
"""


def from_a_notebook(cell=CELL):
    names = {"__name__": "__main__"}
    exec(cell, names)
    return names["Tower"]


def command(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "ticks", "keywords"),
    [
        ("grid_epidemic", 30, {"grid_width": 40, "grid_height": 50}),
        ("network_contagion", 30, {}),
        ("predator_prey", 40, {"grid_width": 40, "grid_height": 30, "initial_wolves": 40}),
    ],
)
def test_an_example_agrees_in_law_with_the_c_model(name, ticks, keywords):
    def sample(model, runs):
        sim, rows = populace.Simulation(model, threads=1, **keywords), []
        for seed in range(runs):
            sim.reset(seed)
            rows.append(sim.run(ticks, every=10).to_numpy()[1:].ravel())
        return np.array(rows)

    ours, theirs = sample(EXAMPLES / f"{name}.py", 80), sample(name, 400)
    varies = theirs.std(axis=0) > 0
    assert np.array_equal(ours[0, ~varies], theirs[0, ~varies])
    assert stats.ttest_ind(ours[:, varies], theirs[:, varies], equal_var=False).pvalue.min() > 3e-4


def test_copies_checkpoints_and_pickles_go_on_alike(tmp_path):
    sim = populace.Simulation(PREY, seed=3)
    sim.step(20)
    sim.save(tmp_path / "saved")
    others = [sim.copy(), pickle.loads(pickle.dumps(sim))]
    others.append(populace.Simulation(PREY, resume=tmp_path / "saved"))
    for each in (sim, *others):
        each.step(10)
    assert {each.state_hash for each in others} == {sim.state_hash}

    ran = command("run", PREY, "--resume", tmp_path / "saved", "--steps", 30, "--json")
    assert json.loads(ran.stdout)["state_hash"] == sim.state_hash


def test_no_output_shows_a_working_lane(tmp_path):
    agents, network = tmp_path / "agents.csv", tmp_path / "network.graphml"
    outputs = ["--agents", agents, "--network-out", network, "--picture", tmp_path / "state.png"]
    ran = command("run", EXAMPLES / "network_contagion.py", "--steps", 2, "--trace", 0, *outputs)
    assert ran.returncode == 0 and "tick,state\n0," in ran.stdout + ran.stderr
    assert list(pd.read_csv(agents)) == ["id", "state"]
    assert "_mask" not in network.read_text()


def test_a_pickle_keeps_the_code_and_leaves_the_class_alone():
    tower = from_a_notebook()
    pickled = pickle.dumps(populace.Model(tower))
    tower.step.__globals__["STEP"] = 10
    assert 2 <= populace.run(pickle.loads(pickled), 1).height[1] < 3
    assert 10 <= populace.run(tower, 1).height[1] < 11


def test_check_passes_a_sound_model_and_finds_hidden_state():
    checked = command("check", PREY, "--steps", 16, "--set", "grid_width=40", "--json")
    verdicts = {one["id"]: one["verdict"] for one in json.loads(checked.stdout)["checks"]}
    assert checked.returncode == 0
    assert {verdicts[id] for id in ("resume", "threads", "skipping", "isas")} == {"passed"}

    class Careless(m.Definition):
        total = m.Global(float)

        def step(self):
            self.total += np.random.default_rng().random()

    report = populace.check(Careless, steps=5, only=["run", "repeat"])
    assert not report and report.verdicts == {"run": "passed", "repeat": "failed"}
    report = populace.check(from_a_notebook(), only="run", limit=5)
    assert "it fell" in report.messages["run"] and "line 13, in step" in repr(report)
    assert populace.check("sir", only="run", steps=2, grid_width=8, grid_height=8)


def test_a_notebooks_model_is_swept_in_other_processes(tmp_path):
    study = {"vary": {"limit": [5, 100]}, "steps": 4, "workers": 1, "out": tmp_path}
    with pytest.warns(RuntimeWarning, match="1 of 2 runs failed"):
        runs = populace.sweep(from_a_notebook(), **study).runs
    assert "it fell" in runs.reason.iloc[0]
    alone = populace.run(from_a_notebook(), 4, seed=int(runs.seed.iloc[1]))
    assert runs["height.final"].iloc[1] == pytest.approx(alone.height.iloc[-1])

    with pytest.warns(RuntimeWarning), ThreadPoolExecutor(1) as executor:
        assert len(populace.sweep(from_a_notebook(), **study, reps=2, executor=executor).runs) == 4
    for old, new in (("STEP = 2", "STEP = 3"), ("+ STEP", "- STEP"), ('"wobble"', '"sway"')):
        with pytest.raises(populace.InputError, match="has changed"):
            populace.sweep(from_a_notebook(CELL.replace(old, new)), **study, reps=2)


def test_the_command_sweeps_a_file_that_a_study_names(tmp_path):
    (tmp_path / "tower.py").write_text(CELL)
    (tmp_path / "study.yaml").write_text("model: tower.py\nsteps: 3\nreps: 2\n")
    swept = command("sweep", tmp_path / "study.yaml", "--out", tmp_path / "out", "--workers", 1)
    assert swept.returncode == 0, swept.stderr
    assert pd.read_csv(tmp_path / "out/runs.csv")["height.final"].between(6, 9).sum() == 2

    compared = command("compare", *[tmp_path / "tower.py"] * 2, "--steps", 3, "--runs", 20)
    assert "height.final" in compared.stdout, compared.stderr
    assert command("run", tmp_path / "tower.py", "--stats", tmp_path / "tower.py").returncode == 2

    (tmp_path / "tower.py").write_text(CELL.replace("Int(100)", "Itn(100)"))
    ran = command("run", tmp_path / "tower.py")
    assert ran.returncode == 2 and "NameError" in ran.stderr and "limit = Itn(100)" in ran.stderr


def test_the_app_shows_the_same_run():
    sim = populace.Simulation(PREY, seed=4)
    sim.step(5)
    with populace.app(PREY, open=False, seed=4) as app:
        assert hash_in_the_page(app, 5) == sim.state_hash


def test_the_commands_app_reloads_a_saved_file_and_sweeps_that(tmp_path):
    (file := tmp_path / "tower.py").write_text(CELL)
    words = [*COMMAND, "app", file, "--no-browser", "--studies", tmp_path, "--threads", "1"]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as app:
        try:
            page = Page(app.stdout.readline().strip())
            page.wait_for_build()
            file.write_text(CELL.replace("Int(100)", "Itn(100)"))
            page.wait(lambda: page["state"].get("problem"))
            assert "NameError" in page["state"]["problem"]["message"]
            file.write_text(CELL.replace("STEP = 2", "STEP = -1"))
            page.wait(lambda: not page["state"].get("problem"))
            page.wait_for_build()
            page.do("study.start", options=[["steps", "5"]])
            page.wait(lambda: not page["study.list"]["studies"][0]["progress"])
            page.socket.shutdown()
        finally:
            app.terminate()
    assert app.returncode == 0
    assert -5 <= pd.read_csv(tmp_path / "tower-1/runs.csv")["height.final"].item() < 0
