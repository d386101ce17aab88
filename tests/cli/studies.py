"""What the tests of studies share."""

import csv
import sqlite3
import time
from contextlib import closing
from pathlib import Path

SIR = ["sir", "--set", "grid_width=24", "--set", "grid_height=24"]
RATES = [*SIR, "--vary", "infection_rate=0.05,0.1,0.3", "--steps", "12"]


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def tables(folder):
    found = {path.name: path.read_bytes() for path in Path(folder).glob("*.csv")}
    assert "runs.csv" in found
    return found


def everything(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def stored(folder):
    """How many runs the store has, also while it is written."""
    try:
        with closing(sqlite3.connect(f"file:{folder}/study.sqlite?mode=rw", uri=True)) as store:
            return store.execute("SELECT done FROM progress").fetchone()[0] or 0
    except sqlite3.OperationalError:
        return 0


def wait_for_runs(folder, count):
    deadline = time.monotonic() + 100
    while stored(folder) < count:
        assert time.monotonic() < deadline
        time.sleep(0.01)
