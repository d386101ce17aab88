"""Events and stops on a condition, against the same runs with their ticks written out."""

import csv
import io

import pytest

SIR = ("run", "sir", "--set", "grid_width=48", "--set", "grid_height=48", "--steps", 60)


def series(populace, *args):
    text = populace(*SIR, "--stats", "-", *args).stdout
    return [{k: float(v) for k, v in row.items()} for row in csv.DictReader(io.StringIO(text))]


def first_tick(rows, holds):
    return next(int(row["tick"]) for row in rows if holds(row))


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("infected >= 400", lambda r: r["infected"] >= 400),
        ("400<infected", lambda r: r["infected"] > 400),
        ("recovered>infected", lambda r: r["recovered"] > r["infected"]),
        ("tick > 20 AND infected < 1e3", lambda r: r["tick"] > 20 and r["infected"] < 1000),
        ("tick == 9 or tick > 3 and tick = 50", lambda r: r["tick"] == 9),
        ("tick > 50 and tick < 3 or recovered != 0", lambda r: r["recovered"] != 0),
    ],
)
def test_a_run_stops_when_its_condition_first_holds(populace, condition, holds):
    rows = series(populace)
    tick = first_tick(rows, holds)
    assert 0 < tick < 60
    assert series(populace, "--stop", condition, "--every", 1000) == [rows[0], rows[tick]]


def test_an_event_happens_once_at_the_threshold_however_seldom_the_run_is_sampled(populace):
    tick = first_tick(series(populace), lambda row: row["infected"] >= 300)

    def events(when):
        return "--set", f"infection_rate=0.01@{when}", "--act", f"seed_outbreak@{when}"

    expected = populace.json(*SIR, *events(tick))["state_hash"]
    assert expected != populace.json(*SIR)["state_hash"]
    assert populace.json(*SIR, *events("infected>=300"))["state_hash"] == expected
    assert series(populace, *events("infected>=300")) == series(populace, *events(tick))
    said = populace(*SIR, *events("infected>=300")).stderr
    assert f"tick {tick}: infected>=300, so infection_rate=0.01\n" in said


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("--stop", "infectd > 3"), 'did you mean "infected"'),
        (("--stop", "infected"), "is not a condition"),
        (("--stop", "infected >"), "is not a condition"),
        (("--stop", "infected => 3"), "is not a condition"),
        (("--stop", "infected > 3 and"), "is not a condition"),
        (("--stop", "infected > 1,500"), "is not a number"),
        (("--stop", " or ".join(["tick > 1"] * 17)), "at most 16"),
        (("--act", "seed_outbreak@infected"), "needs quotes"),
        (("--set", "grid_width=9@tick>1"), "grid_width"),
    ],
)
def test_a_bad_condition_is_refused_before_the_run(populace, args, words):
    assert words in populace.refusal(*SIR, *args)
