"""PLACE lanes that hold agents, as those agents die and are born."""

import csv
import io
from pathlib import Path

import pytest

TOWNS = Path(__file__).parent / "models" / "towns.c"
LIVE, DIE, REPLACE, DIE_IN_BULK, REPLACE_IN_BULK, MISMATCH, COVERED, ASTRAY = range(8)
HALVED = ["0", "", "2", ""]


def run(populace, fate, *options, status=0):
    return populace("run", TOWNS, "--steps", 3, "--set", f"fate={fate}", *options, status=status)


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def people(result):
    return [row for row in rows(result) if row["population"] == "person"]


@pytest.mark.parametrize(
    ("fate", "expected"),
    [
        (LIVE, ["0", "1", "2", "3"] * 2),
        (DIE, HALVED * 2),
        (REPLACE, ["4", "", "2", "", *HALVED]),
        (DIE_IN_BULK, HALVED * 2),
        (REPLACE_IN_BULK, HALVED * 2),
    ],
)
def test_a_place_is_an_id_and_a_dead_one_is_nowhere(populace, fate, expected):
    assert [row["at"] for row in people(run(populace, fate, "--agents", "-"))] == expected
    assert [row["value"] for row in rows(run(populace, fate, "--history", "-"))] == expected
    assert rows(run(populace, fate, "--trace", "person:0"))[-1]["at"] == expected[0]
    last = rows(run(populace, fate, "--stats", "-"))[-1]
    assert (int(last["lost"]), int(last["housed"])) == (expected.count(""), 8 - expected.count(""))


def test_a_namesake_of_another_type_needs_a_trait(populace):
    assert "person_age cannot be inherited" in run(populace, MISMATCH, status=1).stderr
    child = people(run(populace, COVERED, "--agents", "-"))[-1]
    assert (child["id"], child["age"], child["at"]) == ("8", "5", "3")


def test_a_trait_must_name_a_place_that_exists(populace):
    assert "cannot have 4 in person_at" in run(populace, ASTRAY, status=1).stderr
