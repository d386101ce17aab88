"""Folders that other releases wrote."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from studies import SIR, everything, tables

FORMAT_1 = Path(__file__).parent / "study-format-1"


def restore(kind, version=1):
    Path("old").mkdir()
    with closing(sqlite3.connect("old/study.sqlite")) as store:
        store.executescript((FORMAT_1 / kind / "study.sql").read_text())
        store.execute(f"PRAGMA user_version = {version}")


@pytest.mark.parametrize(
    ("kind", "status", "third_row"),
    [
        ("sweep", 0, "--set infection_rate=0.25"),
        ("troubles", 3, "--set trouble=fail"),
        ("search", 0, "--steps 2"),
        ("pattern", 0, "--steps 2"),
    ],
)
def test_a_study_of_format_1_opens_whole(populace, kind, status, third_row):
    restore(kind)
    for folder in ("new", "old"):
        populace("merge", "old", "--out", folder, status=status)
        assert tables(folder) == tables(FORMAT_1 / kind)
    assert third_row in populace("row", "old", 3).stdout


def test_a_later_format_and_a_damaged_store_are_refused(populace):
    restore("sweep", version=2)
    assert "later version" in populace.refusal("row", "old", 1)
    Path("old/study.sqlite").write_text("not a database at all")
    assert "damaged" in populace.refusal("sweep", *SIR, "--out", "old")
    assert Path("old/study.sqlite").read_text() == "not a database at all"


def test_another_version_adds_no_runs_and_says_how_to_get_the_tables(populace):
    restore("sweep")
    with closing(sqlite3.connect("old/study.sqlite")) as store, store:
        store.execute("UPDATE study SET manifest = replace(manifest, '0.1.0', '0.0.7')")
    before = everything("old")["study.sqlite"]
    advice = populace.refusal("sweep", *SIR, "--out", "old")
    assert "Populace 0.0.7" in advice
    assert everything("old")["study.sqlite"] == before
    populace(*advice.split('"')[1].split()[1:])
    assert tables("old") == tables(FORMAT_1 / "sweep")
    assert '"version": "0.0.7"' in Path("old/manifest.json").read_text()
