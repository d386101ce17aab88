"""A study outlives its model's faults, kills and a full disk."""

import os
import random
import resource
import shlex
import shutil
import signal
import time
from pathlib import Path

import pytest
from conftest import MODELS
from studies import SIR, rows, stored, tables, wait_for_runs


@pytest.fixture
def moody(populace):
    return MODELS / "moody.c"


@pytest.mark.parametrize(
    ("trouble", "options", "status", "reason"),
    [
        ("fail", [], "failed", 'said the "model"'),
        ("crash", [], "crashed", "crashed: Aborted"),
        ("exit", [], "crashed", "exited with status 7"),
        ("hang", ["--hang-after", 0.5], "hung", "no tick ended for 0.5 s"),
        ("hang", ["--time-limit", 0.5], "timed_out", "time limit of 0.5 s"),
        ("dawdle", ["--time-limit", 0.5], "timed_out", "time limit of 0.5 s"),
    ],
)
def test_one_bad_run_among_many_becomes_a_row(populace, moody, trouble, options, status, reason):
    study = [
        "sweep",
        moody,
        "--set",
        f"trouble={trouble}",
        "--vary",
        "level=0:400:1",
        "--steps",
        30,
    ]
    result = populace(*study, *options, "--out", "a", status=3)
    runs = rows("a/runs.csv")
    assert [run["status"] for run in runs] == ["ok"] * 137 + [status] + ["ok"] * 263
    assert reason in runs[137]["reason"]
    assert runs[137]["heads.final"] == runs[137]["state_hash"] == ""
    assert rows("a/summary.csv")[137]["failed"] == "1"
    assert "level=137" in shlex.split(result.stderr.split("To run it alone:")[1])

    calm = {**os.environ, "MOODY_IS_CALM": "1"}
    populace(*study, "--out", "a", env=calm, status=3)
    assert "Did 1 run " in populace(*study, "--retry", "--out", "a", env=calm).stderr
    populace(*study, "--out", "b", env=calm)
    assert tables("a") == tables("b")


def test_a_slow_run_has_not_hung(populace, moody):
    slow = ["--set", "trouble=dawdle", "--set", "level=137", "--steps", 30]
    populace("sweep", moody, *slow, "--hang-after", 0.5, "--out", "a")


def test_twenty_kills_end_in_the_uninterrupted_tables(populace, moody):
    study = ["sweep", moody, "--set", "nap=600", "--vary", "level=1:100:1", "--reps", 60]
    populace(*study, "--workers", 8, "--out", "whole")
    dice, counts = random.Random(1), []
    for kill in range(20):
        process = populace.start(*study, "--workers", 2, "--out", "killed")
        # The first kills fall on the opening, the next on the runs and the last on the tables.
        if kill >= 4:
            wait_for_runs("killed", 6000 if kill >= 16 else min(6000, counts[-1] + 1))
        time.sleep(dice.uniform(0, 0.04))
        process.kill()
        process.communicate()  # which ends only once its workers have gone too
        counts.append(stored("killed"))
    assert counts == sorted(counts)
    assert len(set(counts)) > 8
    populace(*study, "--out", "killed")
    assert tables("killed") == tables("whole")
    assert sorted(os.listdir("killed")) == sorted(os.listdir("whole"))


@pytest.mark.parametrize("kibibytes", [20, 400, 1500])
def test_a_full_disk_loses_nothing(populace, kibibytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kibibytes << 10, kibibytes << 10))

    study = ["sweep", *SIR, "--steps", 60, "--reps", 1500]
    populace(*study, "--out", "whole")
    assert "the same command" in populace(*study, "--out", "a", preexec_fn=limit, status=1).stderr
    populace(*study, "--out", "a")
    assert tables("a") == tables("whole")


@pytest.fixture
def stuck(populace, moody):
    """A sweep that has done three runs and waits for ever on its fourth."""
    study = ["sweep", moody, "--set", "trouble=hang", "--vary", "level=134:137:1", "--out", "a"]
    process = populace.start(*study, "--workers", 1)
    wait_for_runs("a", 3)
    return study, process


def workers_of(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def test_a_second_writer_is_refused_but_not_a_reader(populace, stuck):
    study, process = stuck
    assert "another process" in populace.refusal(*study)
    assert "level=135" in populace("row", "a", 2).stdout
    populace("merge", "a", "--partial", "--out", "so_far")
    assert len(rows("so_far/runs.csv")) == 3
    process.send_signal(signal.SIGINT)
    assert "3 of 4 runs" in process.communicate()[1]
    assert process.returncode == 128 + signal.SIGINT
    assert not Path("a/runs.csv").exists()


def test_a_model_edited_meanwhile_stops_the_study(populace, moody):
    model = Path(shutil.copy(moody, "."))
    study = ["sweep", model, "--set", "trouble=hang", "--vary", "level=136:138:1", "--out", "a"]
    process = populace.start(*study, "--workers", 1)
    wait_for_runs("a", 1)
    model.write_text(model.read_text().replace("0.5f", "0.6f"))
    os.kill(int(*workers_of(process)), signal.SIGKILL)
    assert "has changed since the study began" in process.communicate()[1]
    assert (process.returncode, stored("a")) == (2, 1)


def test_runs_too_large_to_share_the_memory_take_turns(populace):
    def size(agents):
        return populace.json("run", "boids", "--set", f"num_agents={agents}", "--steps", 0)[
            "heap_bytes"
        ]

    study = ["sweep", "boids", "--vary", "num_agents=10,3000000", "--steps", 0, "--reps", 2]
    memory = f"{size(3000000) * 1.9 / 1024:.0f}K"
    populace(*study, "--workers", 4, "--memory", memory, "--out", "shared")
    populace(*study, "--workers", 1, "--out", "alone")
    assert tables("shared") == tables("alone")
    populace(*study, "--memory", f"{size(3000000) / 2048:.0f}K", "--out", "short", status=3)
    assert [run["status"] for run in rows("short/runs.csv")] == ["ok", "ok", "failed", "failed"]
