"""Whether two engines give the same distribution of statistics."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, variance

from .engine import BenchError, Engine, Samples, Work

SEEDS = 500
SAMPLES_PER_RUN = 4
FALSE_ALARM = 0.01  # for all comparisons together


@dataclass(frozen=True)
class Comparison:
    what: str
    ours: float
    theirs: float
    p: float


def welch_p(a: list[float], b: list[float]) -> float:
    """The two-sided p of Welch's test that the means are equal."""
    errors = [variance(values) / len(values) for values in (a, b)]
    # A value that every run shares may still be rounded differently in the two engines' output.
    if math.isclose(fmean(a), fmean(b), rel_tol=1e-6):
        return 1
    if sum(errors) == 0:
        return 0
    t_squared = (fmean(a) - fmean(b)) ** 2 / sum(errors)
    freedom = sum(errors) ** 2 / (errors[0] ** 2 / (len(a) - 1) + errors[1] ** 2 / (len(b) - 1))
    # Wallace's transformation of Student's t to a normal deviate.
    z = math.sqrt(freedom * math.log1p(t_squared / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)
    return math.erfc(z / math.sqrt(2))


def compare_samples(ours: Samples, theirs: Samples) -> list[Comparison]:
    """Compares the mean and the spread of each statistic at each tick."""
    if not ours or ours.keys() != theirs.keys():
        raise BenchError(f"the two sides' statistics differ: {sorted(ours.keys() ^ theirs.keys())}")
    comparisons = []
    for (tick, id_), a in ours.items():
        b = theirs[tick, id_]
        centre = fmean(a + b)
        # A value that the rules fix, such as a starting speed, varies only by rounding to floats.
        if math.isclose(min(a + b), max(a + b), rel_tol=1e-6):
            a, b = [centre] * len(a), [centre] * len(b)
        a_spread, b_spread = ([abs(value - centre) for value in side] for side in (a, b))
        for kind, x, y in (("mean", a, b), ("spread", a_spread, b_spread)):
            what = f"{kind} of `{id_}` at tick {tick}"
            comparisons.append(Comparison(what, fmean(x), fmean(y), welch_p(x, y)))
    return comparisons


def compare(work: Work, ours: Engine, theirs: Engine, seeds: int = SEEDS) -> list[Comparison]:
    every = work.ticks // SAMPLES_PER_RUN
    return compare_samples(ours.sample(work, every, seeds), theirs.sample(work, every, seeds))


def insist(section: str, agree: bool) -> Iterator[str]:
    """Gives the report's section, and then ends the benchmark unless the sides agree."""
    yield section
    if not agree:
        raise BenchError("the two sides disagree in law, so their times would mean nothing")
