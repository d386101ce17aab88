"""Loading a large edge list, against python-igraph."""

import json
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from . import report
from .engine import BenchError, Measurement, execute_for_peak
from .populace import Populace
from .timing import Rounds, median_ratio, peak

EDGES = 30_000_000
EDGES_PER_NODE = 10
LEAST_SPEED_UP = 2
GROWTH, MOST_GROWTH = 4, 5
LINES_AT_ONCE = 100_000
SYSTEM_PYTHON = "/usr/bin/python3"  # the one that Debian's python3-igraph is for

METHOD = """\
Loading: the file is random pairs of numbers, and is in the page cache. Populace's time is the \
whole process of `populace inspect`, on every core, which also drops repeated pairs and counts \
degrees and components. igraph's is its call of `Graph.Read_Edgelist` alone."""

IGRAPH = """\
import igraph, sys, time
start = time.perf_counter()
graph = igraph.Graph.Read_Edgelist(sys.argv[1], directed=False)
print(time.perf_counter() - start, graph.ecount(), igraph.__version__)
"""


def write_edges(path: Path, edges: int) -> Path:
    choose = random.Random(edges).choices
    nodes = range(edges // EDGES_PER_NODE)
    with path.open("w") as file:
        for done in range(0, edges, LINES_AT_ONCE):
            count = min(LINES_AT_ONCE, edges - done)
            file.write("%d %d\n" * count % tuple(choose(nodes, k=2 * count)))
    return path


def load(build: Populace, path: Path, edges: int) -> Measurement:
    start = time.perf_counter()
    output, peak_bytes = execute_for_peak([build.program, "inspect", path, "--json"])
    seconds = time.perf_counter() - start
    facts = json.loads(output)
    if facts["edges"] + facts["self_loops"] + facts["duplicates"] != edges:
        raise BenchError(f"Populace did not read all {edges} edges: {output}")
    return Measurement(seconds, peak_bytes)


def load_with_igraph(path: Path, edges: int) -> tuple[Measurement, str]:
    output, peak_bytes = execute_for_peak([SYSTEM_PYTHON, "-c", IGRAPH, path])
    seconds, count, version = output.split()
    if int(count) != edges:
        raise BenchError(f"igraph read {count} of {edges} edges")
    return Measurement(float(seconds), peak_bytes), version


def section(builds: Sequence[Populace], rounds: int, edges: int = EDGES) -> str:
    theirs: Rounds = []
    large: list[Rounds] = [[] for _ in builds]
    small: list[Rounds] = [[] for _ in builds]
    with tempfile.TemporaryDirectory() as folder:
        whole = write_edges(Path(folder) / "whole.txt", edges)
        part = write_edges(Path(folder) / "part.txt", edges // GROWTH)
        for _ in range(rounds):
            measurement, version = load_with_igraph(whole, edges)
            theirs.append(measurement)
            for build, on_whole, on_part in zip(builds, large, small, strict=True):
                on_whole.append(load(build, whole, edges))
                on_part.append(load(build, part, edges // GROWTH))
    names = [build.name for build in builds]
    speed_ups = [median_ratio(theirs, ours) for ours in large]
    growths = [median_ratio(*pair) for pair in zip(large, small, strict=True)]
    rows = [
        [
            f"{edges:,} edges, against python-igraph {version}",
            f"{report.duration(theirs)}, {report.mebibytes(peak(theirs))} MiB",
            " / ".join(
                f"{report.duration(ours)}, {report.mebibytes(peak(ours))} MiB" for ours in large
            ),
            report.factors(speed_ups),
            f"at least {LEAST_SPEED_UP}x",
            report.verdict(names, (ratio >= LEAST_SPEED_UP for ratio in speed_ups)),
        ],
        [
            f"{GROWTH} times the nodes and edges, against {edges // GROWTH:,} edges",
            " / ".join(map(report.duration, small)),
            " / ".join(map(report.duration, large)),
            report.factors(growths),
            f"at most {MOST_GROWTH}x",
            report.verdict(names, (ratio <= MOST_GROWTH for ratio in growths)),
        ],
    ]
    head = ["Case", "Against", f"Populace ({' / '.join(names)})", "Ratio", "Target", "Verdict"]
    return f"## Loading an edge list\n\n{report.table(head, rows)}"
