"""The playbooks' part of the benchmark: agreement with Modelly, speed, and growth with size."""

import csv
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

from . import law, modelly, timing
from .engine import Measurement, Timeable, execute
from .modelly import Variant
from .playbooks import FAR_PAST_THE_CACHE, FAR_TICKS, GROWTH, PAST_THE_CACHE, Playbook
from .populace import Populace
from .report import announced, duration, factors, mebibytes, table, verdict

THEIR_SEEDS, OUR_SEEDS = 200, 1000
MOST_GROWTH_ROUNDS = 3


def compare(row: Playbook, ours: Populace, runs: Sequence[Mapping[str, float]]) -> dict[str, Any]:
    """What `populace compare` finds between our model and the playbook's runs."""
    with tempfile.NamedTemporaryFile("w", suffix=".csv", newline="") as file:
        csv.writer(file).writerow(row.measures.values())
        csv.writer(file).writerows([run[name] for name in row.measures] for run in runs)
        file.flush()
        options = ["--steps", str(row.ticks), "--runs", str(OUR_SEEDS), "--json"]
        return dict(json.loads(execute([ours.program, "compare", row.model, file.name, *options])))


def laws(results: Sequence[tuple[Playbook, dict[str, Any]]]) -> tuple[str, bool]:
    """Also returns whether none differs."""
    count = sum(len(result["measures"]) for _, result in results)
    threshold = law.FALSE_ALARM / count
    lines = []
    for row, result in results:
        worst = min(result["measures"], key=lambda measure: measure["p"])
        figures = [f"{worst['a']['mean']:.4g}", f"{worst['b']['mean']:.4g}", f"{worst['p']:.2g}"]
        # The command corrects for one model's measures, and this for those of all.
        found = "yes" if result["verdict"] == "agree" else "cannot tell"
        found = found if worst["p"] >= threshold else "**no**"
        lines.append([f"`{row.model}`", f"`{worst['measure']}`", *figures, found])
    text = (
        f"## Playbooks: agreement with Modelly\n\n`populace compare` at the size `small`, with "
        f"{OUR_SEEDS} seeds against Modelly's {THEIR_SEEDS}. Over {count} measures, the threshold "
        f"for a {law.FALSE_ALARM:.0%} false alarm is p = {threshold:.1g}.\n\n"
        + table(["Model", "Least alike", "Ours", "Modelly", "p", "Agree"], lines)
    )
    return text, all(line[-1] != "**no**" for line in lines)


@cache
def once(row: Playbook, variant: str) -> Measurement:
    return Variant(row, variant).measure(row.work(), 1, 0)


def fastest_variant(row: Playbook) -> str:
    if len(row.variants) == 1:
        return row.variants[0]
    return min(row.variants, key=lambda name: once(row, name).seconds)


def speed_row(row: Playbook, builds: Sequence[Populace], rounds: int) -> list[str]:
    variant = fastest_variant(row)
    sides: list[Timeable] = [Variant(row, variant), *builds]
    theirs, *ours = timing.in_turn([(side, row.work(), 1) for side in sides], rounds)
    ratios = [timing.median_ratio(theirs, times) for times in ours]
    mesa = once(row, modelly.MESA)
    return [
        f"`{row.model}`",
        duration([mesa]),
        f"{duration(theirs)} (`{variant}`)",
        " / ".join(map(duration, ours)),
        factors(timing.median_ratio([mesa] * rounds, times) for times in ours),
        factors(ratios),
        f"{row.target:g}x",
        verdict([build.name for build in builds], (ratio >= row.target for ratio in ratios)),
        mebibytes(timing.peak(theirs)),
        mebibytes(max(map(timing.peak, ours))),
    ]


def far_growth(row: Playbook, build: Populace) -> str:
    sizes = (PAST_THE_CACHE, FAR_PAST_THE_CACHE)
    runs = [(build, replace(row.work(times), ticks=FAR_TICKS), 1) for times in sizes]
    smaller, larger = timing.in_turn(runs, 1)
    return f"{duration(larger)} ({factors([timing.median_ratio(larger, smaller)])})"


def growth_row(row: Playbook, build: Populace, rounds: int) -> list[str]:
    runs = [(build, row.work(times), 1) for times in (1, *GROWTH)]
    runs.append((build, row.work(GROWTH[-1]), timing.CORES))
    *sizes, on_all_cores = timing.in_turn(runs, min(rounds, MOST_GROWTH_ROUNDS))
    sizes += timing.in_turn([(build, row.work(PAST_THE_CACHE), 1)], 1)
    line = [f"`{row.model}`", duration(sizes[0])]
    for smaller, larger in pairwise(sizes):
        growth = timing.median_seconds(larger) / timing.median_seconds(smaller)
        line.append(f"{duration(larger)} ({factors([growth])})")
    memory = " / ".join(mebibytes(timing.peak(size)) for size in sizes)
    return [*line, far_growth(row, build) if row.small else "", duration(on_all_cores), memory]


def against_peers(
    rows: Sequence[Playbook], builds: Sequence[Populace], rounds: int, law_only: bool
) -> Iterator[str]:
    compared = [
        (row, compare(row, builds[0], Variant(row, row.variants[0]).small_runs(THEIR_SEEDS)))
        for row in announced("playbook law", rows, str)
    ]
    yield from law.insist(*laws(compared))
    if not law_only:
        head = ["Model", "Mesa", "Modelly", f"Ours ({' / '.join(build.name for build in builds)})"]
        head += ["Mesa over ours", "Modelly over ours", "Target", "Speed", "Its MiB", "Our MiB"]
        lines = [speed_row(row, builds, rounds) for row in announced("playbook speed", rows, str)]
        yield f"## Playbooks at the size `large`, on one thread\n\n{table(head, lines)}"


def sections(
    rows: Sequence[Playbook], builds: Sequence[Populace], rounds: int, law_only: bool
) -> Iterator[str]:
    if modelly.is_at_hand():
        yield from against_peers(rows, builds, rounds, law_only)
    else:
        yield "**Modelly and Mesa could not be installed**, so the playbooks have no peer."
    if not law_only:
        head = ["Model", "`large`", *(f"{times} times" for times in (*GROWTH, PAST_THE_CACHE))]
        head += [f"{FAR_PAST_THE_CACHE} times, {FAR_TICKS} ticks"]
        head += [f"{GROWTH[-1]} times, all cores", "MiB at each size"]
        lines = [
            growth_row(row, builds[0], rounds) for row in announced("playbook size", rows, str)
        ]
        yield (
            f"## Playbooks at larger sizes\n\nPopulace alone ({builds[0].name}), on one thread and "
            f"at the same density. In brackets is the growth from the size before. The two largest "
            "sizes have one round.\n\n" + table(head, lines)
        )
