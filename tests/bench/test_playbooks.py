"""The playbook rows, with no peer installed or run."""

import os
from pathlib import Path

import pytest

from bench import modelly, playbook_report, python_models
from bench.engine import BenchError
from bench.playbooks import PLAYBOOKS, Playbook
from bench.populace import Populace

OURS = Populace("ours", Path(os.environ["POPULACE"]))
VIRUS = Playbook("virus_network", 1, {"num_agents": 100}, {}, {"ill": "infected.final"})


def test_growth_keeps_the_density():
    assert PLAYBOOKS[0].work(100).settings == {
        "num_agents": 2_000_000,
        "grid_width": 1800,
        "grid_height": 1800,
    }


@pytest.mark.parametrize(("cases", "agree"), [([2, 3, 3, 4, 3, 4], True), ([4, 5], False)])
def test_the_law_check_fails_other_runs(cases, agree):
    result = playbook_report.compare(VIRUS, OURS, [{"ill": count} for count in cases * 10])
    assert playbook_report.laws([(VIRUS, result)])[1] == agree


def test_a_missing_peer_is_reported_and_ends_nothing(monkeypatch):
    def no_python():
        raise BenchError("no Python")

    monkeypatch.setattr(modelly, "install", no_python)
    no_peer, growth = playbook_report.sections([VIRUS], [OURS], 1, law_only=False)
    assert "could not be installed" in no_peer
    assert "| `virus_network` |" in growth
    assert "could not be installed" in python_models.section(OURS, 1)
