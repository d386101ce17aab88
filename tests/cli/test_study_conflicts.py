"""Studies whose parts would overrule one another, and quietly answer another question."""

from pathlib import Path

import pytest
from studies import SIR, rows

RATE = ["--vary", "infection_rate=0.1,0.9"]
SEIR = ["contact_seir", "--set", "num_agents=200"]


def refusal(populace, *study):
    message = populace.refusal("sweep", *study, "--out", "refused")
    assert not Path("refused").exists()
    return message


def test_a_factor_that_is_replaced_before_the_first_step_is_refused(populace):
    Path("now.csv").write_text("tick,infection_rate\n0,0.2\n5,0.3\n")
    Path("later.csv").write_text("tick,infection_rate\n3,0.2\n500,0.3\n")
    assert "series replaces" in refusal(populace, *SIR, *RATE, "--series", "infection_rate=now.csv")
    assert "set replaces" in refusal(populace, *SIR, *RATE, "--set", "infection_rate=0.2@0")
    populace("sweep", *SIR, *RATE, "--series", "infection_rate=later.csv", "--out", "a")
    assert len({run["infected.sum"] for run in rows("a/runs.csv")}) == 2


@pytest.mark.parametrize("event", ["--act seed_outbreak@101", "--set recovery_rate=0.5@101"])
def test_an_event_after_the_last_tick_is_refused_as_by_run(populace, event):
    assert refusal(populace, *SIR, *event.split()) == populace.refusal("run", *SIR, *event.split())
    populace("sweep", *SIR, *event.split(), "--steps", 101, "--out", "a")


@pytest.mark.parametrize(
    "given",
    [
        "--observed cases.csv",
        "--series transmission_rate=rates.csv",
        "--contacts met.dat --contacts-tick 1h",
    ],
)
def test_the_length_of_a_tick_cannot_vary_under_a_timed_file(populace, given):
    Path("cases.csv").write_text("day,cases\n1,12\n2,15\n")
    Path("rates.csv").write_text("day,transmission_rate\n1,0.1\n2,0.2\n")
    Path("met.dat").write_text("20 1 2\n40 2 3\n")
    message = refusal(populace, "contact_seir", *given.split(), "--vary", "tick_seconds=60,3600")
    assert f"given to {given.split()[0][2:]} fixes it" in message


def test_observed_days_follow_the_ticks_of_a_checkpoint(populace):
    populace("run", *SEIR, "--set", "tick_seconds=21600", "--steps", 6, "--save", "6.pop")
    Path("cases.csv").write_text("day,cases\n1,500\n10,0\n")
    branch = ["contact_seir", "--resume", "6.pop", "--observed", "cases.csv"]
    populace("sweep", *branch, "--measure", "cases.final", "--out", "a")
    (run,) = rows("a/runs.csv")
    assert (run["ticks"], run["distance"]) == ("40", run["cases.final"])


def test_what_lies_wholly_before_a_checkpoint_is_refused(populace):
    populace("run", *SIR, "--steps", 20, "--save", "20.pop")
    Path("early.csv").write_text("tick,infected\n5,10\n")
    branch = ["sir", "--resume", "20.pop", "--steps", 30]
    for measure in ("infected.at(19)", "infected.mean(0:19)"):
        assert "from 20 to 30" in refusal(populace, *branch, "--measure", measure)
    assert "before the checkpoint" in refusal(populace, *branch, "--observed", "early.csv")
    assert "at tick 20" in refusal(populace, *branch, *RATE, "--set", "infection_rate=0.2@20")


def test_no_table_gets_two_columns_of_one_name(populace, probe):
    source = Path(probe).read_text().replace("level", "seed").replace("corner", "replicate")
    Path(probe).write_text(source)
    assert '"replicate"' in refusal(populace, probe)
    assert '"seed"' in refusal(populace, probe, "--keep-series", "none", "--vary", "seed=1,2")
    populace("sweep", probe, "--keep-series", "seed", "--steps", 1, "--out", "a")
