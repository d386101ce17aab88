"""How fast checkpoints are saved and loaded."""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from . import report
from .engine import ROOT, execute
from .populace import Populace

METHOD = """\
Checkpoints: state is the saved arrays before compression, which leaves out what is built again \
on loading, such as a graph's rows. Loading is the whole of a `run --resume` that takes no step, \
from a file that was just written. Saving is what `--save` adds, with the wait for the disk."""

TARGET = 500e6

STATES = {
    "`virus_network`: 5M nodes, 15M edges": "virus_network num_agents=5e6",
    "`boids`: 8M birds": "boids num_agents=8e6 world_width=1e5 world_height=1e5",
    "`predator_prey`: 8M sheep at first, 16M cells": (
        "predator_prey initial_sheep=8e6 grid_width=4000 grid_height=4000"
    ),
}


def seconds_for(command: list[str | Path]) -> float:
    start = time.perf_counter()
    execute(command)
    return time.perf_counter() - start


def row(build: Populace, label: str, folder: Path, rounds: int) -> list[str]:
    print(f"checkpoints: {label}", file=sys.stderr)
    model, *settings = STATES[label].split()
    first, second = folder / "first.pop", folder / "second.pop"
    run: list[str | Path] = [build.program, "run", model, "--steps=2", "--stats=-"]
    execute([*run, *(f"--set={setting}" for setting in settings), "--save", first])
    facts = json.loads(execute([build.program, "inspect", first, "--json"]))
    load = [*run, "--resume", first]
    times = [(seconds_for(load), seconds_for([*load, "--save", second])) for _ in range(rounds)]
    loading = median(alone for alone, _ in times)
    saving = median(both - alone for alone, both in times)
    state = facts["state_bytes"]
    return [
        label,
        f"{state / 1e6:,.0f} MB",
        f"{facts['file_bytes'] / 1e6:,.0f} MB",
        *(f"{state / seconds / 1e6:,.0f} MB/s" for seconds in (saving, loading)),
        f"{TARGET / 1e6:.0f} MB/s",
        report.verdict(
            ["saving", "loading"], [state / saving >= TARGET, state / loading >= TARGET]
        ),
    ]


def section(build: Populace, rounds: int) -> str:
    # The system's temporary folder may lie in memory, where a disk costs nothing.
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:
        rows = [row(build, label, Path(folder), rounds) for label in STATES]
    head = ["State", "Size", "File", "Saving", "Loading", "Target", "Verdict"]
    return f"## Checkpoints\n\nOn all threads, built by {build.name}.\n\n{report.table(head, rows)}"
