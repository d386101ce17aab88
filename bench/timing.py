"""Running the sides in turn, so that a slow spell of the machine falls on all of them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from .cases import Case, Scaling
from .engine import Engine, Measurement, Peer, Timeable, Work

CORES = len(os.sched_getaffinity(0))

Rounds = list[Measurement]


@dataclass(frozen=True)
class Race:
    case: Case
    peer_names: dict[int, str]  # all three are by thread count
    theirs: dict[int, Rounds]
    ours: dict[int, list[Rounds]]  # then by build


def median_ratio(over: Rounds, under: Rounds) -> float:
    return median(a.seconds / b.seconds for a, b in zip(over, under, strict=True))


def median_seconds(rounds: Rounds) -> float:
    return median(measurement.seconds for measurement in rounds)


def peak(rounds: Rounds) -> int:
    return max(measurement.peak_bytes for measurement in rounds)


def measure_warm(engine: Timeable, work: Work, threads: int, seed: int) -> Measurement:
    # Pages that have lain unused are slow to get, above all in a virtual machine. Without this,
    # whichever run follows the other side's pays for them.
    engine.measure(replace(work, ticks=1), threads, seed)
    return engine.measure(work, threads, seed)


def in_turn(runs: Sequence[tuple[Timeable, Work, int]], rounds: int) -> list[Rounds]:
    """Each round has its own seed, and does each run once: (engine, work, threads)."""
    table = [
        [measure_warm(engine, work, threads, seed) for engine, work, threads in runs]
        for seed in range(1, rounds + 1)
    ]
    return [list(column) for column in zip(*table, strict=True)]


def fastest(peer: Peer, work: Work, threads: int) -> Engine:
    if len(peer.builds) == 1:
        return peer.builds[0]
    trial = replace(work, ticks=max(1, work.ticks // 4))
    return min(peer.builds, key=lambda build: build.measure(trial, threads, 0).seconds)


def race(case: Case, builds: Sequence[Engine], peer: Peer, rounds: int) -> Race:
    rivals = {threads: fastest(peer, case.work, threads) for threads in sorted({1, CORES})}
    our_threads = sorted({1, min(2, CORES), CORES})
    runs = [(rival, case.work, threads) for threads, rival in rivals.items()]
    runs += [(build, case.work, threads) for threads in our_threads for build in builds]
    results = iter(in_turn(runs, rounds))
    theirs = {threads: next(results) for threads in rivals}
    ours = {threads: [next(results) for _ in builds] for threads in our_threads}
    return Race(case, {threads: rival.name for threads, rival in rivals.items()}, theirs, ours)


def scale(scaling: Scaling, build: Engine, rounds: int) -> tuple[float, float]:
    """How many times the time and the memory grow, on all cores."""
    larger = replace(scaling.work, settings={**scaling.work.settings, **scaling.larger})
    small, large = in_turn([(build, scaling.work, CORES), (build, larger, CORES)], rounds)
    return median_ratio(large, small), peak(large) / peak(small)
