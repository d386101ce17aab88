"""Sweeps: a race against Henad's, and what a run costs beside the model."""

import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import henad, report, timing
from .engine import BenchError, Measurement, Work, execute_for_peak
from .populace import Populace

RACE = Work("sir", {"grid_width": 64, "grid_height": 64}, 100)
RACE_RUNS = 10_000
RACE_TARGET = 3
SLIGHT = Work("sir", {"grid_width": 8, "grid_height": 8}, 2)
MANY = 1_000_000
MOST_MICROSECONDS = 100
METHOD = """\
Sweeps: the whole process by the wall clock, from its start until its tables are written, with \
each side's default measures and a series row for every tick. Overhead is all the time of a run \
of `sir` at 8² for 2 ticks, on one worker, so it is an upper bound. Memory is that of the largest \
process."""


@dataclass(frozen=True)
class Sweeper:
    name: str
    command: Sequence[str | Path]
    runs: int
    options: Sequence[str]

    def measure(self, work: Work, threads: int, seed: int) -> Measurement:
        arguments = [*work.arguments(), "--threads", str(threads), "--seed", str(seed)]
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            command = [*self.command, *arguments, *self.options, "--out", folder]
            _, peak = execute_for_peak(command, henad.NO_GPU)
            seconds = time.perf_counter() - start
            with open(Path(folder, "runs.csv"), "rb") as file:
                rows = sum(1 for _ in file) - 1
        if rows != self.runs:
            raise BenchError(f"{self.name} wrote {rows} runs in place of {self.runs}")
        return Measurement(seconds, peak)


def ours(build: Populace, runs: int, options: Sequence[str]) -> Sweeper:
    return Sweeper(build.name, [build.program, "sweep"], runs, options)


def race(builds: Sequence[Populace], rounds: int) -> str:
    options = ["--reps", str(RACE_RUNS)]
    try:
        programs = [henad.install(variant) for variant in henad.VARIANTS]
    except BenchError as error:
        print(f"Henad could not be installed: {error}", file=sys.stderr)
        return "Henad could not be installed, so its sweep was not raced."
    trials = [Sweeper(each.name, [each.program], 1000, ["--reps", "1000"]) for each in programs]
    best = min(trials, key=lambda trial: trial.measure(RACE, 1, 0).seconds)
    sides = [Sweeper(best.name, best.command, RACE_RUNS, options)]
    sides += [ours(build, RACE_RUNS, options) for build in builds]
    names, rows = [build.name for build in builds], []
    for threads in sorted({1, timing.CORES}):
        theirs, *own = timing.in_turn([(side, RACE, threads) for side in sides], rounds)
        ratios = [timing.median_ratio(theirs, each) for each in own]
        times = [report.duration(theirs), " / ".join(map(report.duration, own))]
        met = report.verdict(names, (ratio >= RACE_TARGET for ratio in ratios))
        work = f"{RACE_RUNS:,} runs of `sir` at 64², 100 ticks"
        rows.append(
            [work, str(threads), best.name, *times, report.factors(ratios), f"{RACE_TARGET}x", met]
        )
    head = ["Work", "Threads", "Peer", "Peer's time", f"Ours ({' / '.join(names)})", "Ratio"]
    return report.table([*head, "Target", "Speed"], rows)


def shapes(runs: int) -> dict[str, list[str]]:
    points = ["--vary", "infection_rate=0:1", "--design", "latin-hypercube"]
    return {
        "replicates of one point": ["--reps", str(runs)],
        "points of a Latin hypercube": [*points, "--samples", str(runs)],
    }


def overhead(build: Populace) -> str:
    rows = []
    for shape in shapes(MANY):
        tenth, whole = (
            ours(build, runs, shapes(runs)[shape]).measure(SLIGHT, 1, 1)
            for runs in (MANY // 10, MANY)
        )
        microseconds = whole.seconds / MANY * 1e6
        met = report.met(microseconds < MOST_MICROSECONDS)
        memory = [report.mebibytes(each.peak_bytes) for each in (tenth, whole)]
        rows.append(
            [f"{MANY:,} {shape}", f"{microseconds:.1f} µs", f"{MOST_MICROSECONDS} µs", met, *memory]
        )
    head = [f"Work ({build.name}, one round)", "A run", "Under", "Verdict", "MiB at a tenth", "MiB"]
    return report.table(head, rows)


def sections(builds: Sequence[Populace], rounds: int, with_peer: bool) -> Iterator[str]:
    yield "## Sweeps"
    if with_peer:
        print("sweeps 1/2: against Henad", file=sys.stderr)
        yield race(builds, rounds)
    print("sweeps 2/2: a million runs", file=sys.stderr)
    yield overhead(builds[0])
