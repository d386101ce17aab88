"""The largest runs that a workstation holds: how long they take, and what an agent costs."""

import json
import sys
import time
from dataclasses import dataclass

from . import report
from .engine import Work, execute_for_peak
from .populace import Populace

METHOD = """\
Huge runs: one `populace run --json` each, on all threads. The rest is the whole process less \
building and stepping: the last statistics, the state hash and freeing. Bytes are for each agent, \
or each cell where there are none, and include any graph or grid: by the engine's own count at the \
end, and as peak resident memory."""

TICKS = 5


@dataclass(frozen=True)
class Run:
    label: str
    work: Work
    gibibytes: float  # that must be available


BILLION_CELLS = {"grid_width": 32_000, "grid_height": 31_250}
WALKERS = {"num_agents": 10**8, "grid_width": 10**4, "grid_height": 10**4}
RUNS = [
    Run("1,000M cells", Work("game_of_life", BILLION_CELLS, TICKS), 2),
    Run("1,000M cells", Work("sir", BILLION_CELLS, TICKS), 2),
    Run(
        "100M walkers, 100M cells",
        Work("grid_epidemic", {**WALKERS, "initially_infected": 10**6}, TICKS),
        3,
    ),
    Run(
        "50M nodes, 150M edges",
        Work("virus_network", {"num_agents": 5 * 10**7, "initial_outbreak_size": 500_000}, TICKS),
        5,
    ),
]


def row(build: Populace, run: Run) -> list[str]:
    print(f"huge: {run.work.model}, {run.label}", file=sys.stderr)
    start = time.perf_counter()
    output, peak = execute_for_peak([build.program, "run", *run.work.arguments(), "--json"])
    whole = time.perf_counter() - start
    facts = json.loads(output)
    building, stepping = facts["build_seconds"], facts["step_seconds"]
    return [
        f"`{run.work.model}`: {run.label}",
        *(f"{part:.3g} s" for part in (building, stepping / TICKS, whole - building - stepping)),
        *(f"{size / facts['population']:.3g}" for size in (facts["heap_bytes"], peak)),
    ]


def section(build: Populace) -> str:
    rows, notes = [], []
    for run in RUNS:
        available = build.memory_available() / 2**30
        if available >= run.gibibytes:
            rows.append(row(build, run))
        else:
            notes.append(
                f"Skipped `{run.work.model}` with {run.label}: it needs {run.gibibytes:g} GiB, "
                f"and {available:.1f} GiB is available."
            )
    head = ["Run", "Building", "A tick", "The rest", "Bytes, counted", "Bytes, peak"]
    table = [f"{TICKS} ticks, built by {build.name}.", report.table(head, rows)] if rows else []
    return "\n\n".join(["## Huge runs", *table, *notes])
