"""The benchmark's own arithmetic, and its plain loops. No peer is installed or run."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from bench import baseline, cases, henad, law, report, timing
from bench.engine import BenchError, Measurement, Peer
from bench.populace import Populace

OURS = Populace("ours", Path(os.environ["POPULACE"]))


@pytest.fixture(autouse=True)
def scratch_folders(monkeypatch, tmp_path):
    monkeypatch.setattr(baseline, "PROGRAMS", tmp_path / "baseline")
    monkeypatch.setattr(henad, "PEERS_FOLDER", tmp_path / "peers")


# Two-sided critical values of Student's t at 60 degrees of freedom, from the tables.
@pytest.mark.parametrize(("t", "p"), [(2.000, 0.05), (2.660, 0.01), (3.460, 0.001)])
def test_welch_gives_the_tabulated_p(t, p):
    a = [-1.0] * 15 + [0.0] + [1.0] * 15
    b = [value + t * (2 / 31) ** 0.5 for value in a]
    assert law.welch_p(a, b) == pytest.approx(p, rel=0.02)


def test_constants_agree_only_when_equal():
    assert law.welch_p([3, 3], [3, 3]) == 1
    assert law.welch_p([3, 3], [4, 4]) == 0


def test_a_wider_law_with_the_same_mean_is_found():
    mean, spread = law.compare_samples({(0, "x"): [-1, 0, 1] * 50}, {(0, "x"): [-2, 0, 2] * 50})
    assert mean.p == 1
    assert spread.p < 1e-9


def test_a_missing_statistic_is_an_error():
    with pytest.raises(BenchError, match="lost"):
        law.compare_samples({(0, "x"): [1, 2]}, {(0, "x"): [1, 2], (0, "lost"): [1, 2]})


@pytest.mark.parametrize(
    ("work", "change"),
    [
        (cases.virus(20, num_agents=300, initial_outbreak_size=50), {"directed": "true"}),
        (cases.teams(40), {"p": 0.5}),
    ],
)
def test_the_law_check_passes_the_baseline_and_fails_another_model(work, change):
    theirs = baseline.peer().builds[0].sample(work, 10, 40)
    for settings, agree in (({}, True), (change, False)):
        ours = OURS.sample(replace(work, settings={**work.settings, **settings}), 10, 40)
        results = [(cases.Law("", work), "", law.compare_samples(ours, theirs))]
        assert report.laws(results)[1] == agree


class Scripted:
    """Takes the given seconds for each seed, shared between its threads."""

    def __init__(self, name, seconds, mebibytes):
        self.name, self.seconds, self.peak = name, seconds, mebibytes << 20

    def measure(self, work, threads, seed):
        return Measurement(self.seconds[seed] / threads, self.peak)


def test_a_row_has_the_fastest_peer_and_the_median_of_paired_ratios():
    peer = Peer([Scripted("slow", [9, 9, 9, 9], 1), Scripted("fast", [1, 8, 4, 6], 20)], "")
    ours = [Scripted("a", [0, 1, 1, 2], 10), Scripted("b", [0, 4, 1, 2], 30)]
    race = timing.race(cases.Case("", cases.teams(1), 4), ours, peer, rounds=3)
    assert " | ".join(report.race_row(race, 1, ["a", "b"])[2:]) == (
        "fast | 6.00 s | 1.00 s / 2.00 s | 4.00x / 3.00x | 4x | **missed** with b"
        " | 20 | 30 | **missed**"
    )


def test_the_baseline_stands_in_when_there_is_no_rust(monkeypatch):
    def no_rust():
        raise BenchError("no Rust")

    monkeypatch.setattr(henad, "cargo_command", no_rust)
    (stand_in,) = henad.peer().builds
    assert "Henad could not be installed" in stand_in.name
    assert stand_in.measure(cases.teams(1000), threads=1, seed=1).seconds > 0
