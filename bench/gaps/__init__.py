"""Every feature through every interface, on awkward inputs, by its distance from a bound."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .. import report
from ..engine import execute, execute_for_peak
from ..populace import Populace
from .interfaces import Interfaces, Timing, command_seconds
from .rows import ROWS, Row

METHOD = """\
Gaps: processor time, user and system, on one thread. A call from C or Python counts the least of \
a few, and a command all of its process. A job's bound is the bytes that it must move, its touches \
of random rows and its bytes of text (`bench/gaps/rows.py`), each at the speed of a plain loop \
(`bench/gaps/bounds.c`). A bound leaves out draws, arithmetic, compression and new pages, so a \
ratio ranks a job and is no target. Growth is from a tenth of the size; leaving a cache adds \
to it."""

GROWTH_TO_MARK = 20
STARTS = 20


def matching(text: str) -> list[Row]:
    """All rows for "gaps", and for "gaps:WORD" those whose interface or label holds the word."""
    section, _, word = text.lower().partition(":")
    chosen = [row for row in ROWS if word in f"{row.interface} {row.label}".lower()]
    return chosen if section in "gaps" else []


def start_up(build: Populace) -> str:
    def cost(command: list[str | Path]) -> str:
        seconds = min(command_seconds(command)[0] for _ in range(STARTS))
        return f"{seconds * 1000:.2f} ms and {execute_for_peak(command)[1] / 2**20:.1f} MiB"

    slight = ["run", "sir", "--set=grid_width=8", "--set=grid_height=8", "--steps=1"]
    return f"A slight run takes {cost([build.program, *slight])}, and `true` {cost(['true'])}."


def line(row: Row, small: Timing, large: Timing, costs: Sequence[float]) -> tuple[float, list[str]]:
    moved, touch, text = costs
    bound = row.items * (row.moved * moved + row.touches * touch) + large.text_bytes * text
    distance, growth = large.seconds / bound, large.seconds / small.seconds
    mark = "**" if growth > GROWTH_TO_MARK else ""
    times = [f"{seconds * 1000:.3g} ms" for seconds in (large.seconds, bound)]
    ratios = [f"{distance:.1f}x", f"{mark}{growth:.1f}x{mark}"]
    return distance, [row.label, row.interface, f"{row.items:,}", *times, *ratios]


def section(rows: Sequence[Row], build: Populace) -> str:
    print(f"gaps: {len(rows)} rows", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        interfaces = Interfaces(build, Path(folder))
        interfaces.compile("bounds")
        interfaces.compile("probe")
        costs = [float(word) for word in execute([Path(folder) / "bounds"]).split()]
        timings = interfaces.time_all([(row, row.items // by) for row in rows for by in (10, 1)])
    lines = [line(*each, costs) for each in zip(rows, timings[::2], timings[1::2], strict=True)]
    head = ["Job", "Through", "Items", "Time", "Bound", "Distance", "Growth"]
    return (
        f"## Gaps\n\nBuilt by {build.name}. The plain loops move {1e-9 / costs[0]:.0f} GB/s, touch "
        f"a random row in {costs[1] * 1e9:.2f} ns and read {1e-6 / costs[2]:,.0f} MB/s of text. "
        f"{start_up(build)}\n\n"
        + report.table(head, [cells for _, cells in sorted(lines, reverse=True)])
    )
