"""The report's sections, in Markdown."""

import os
import platform
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from . import cases, law
from .cases import Case, Law, Scaling
from .timing import CORES, Race, Rounds, median_ratio, median_seconds, peak

Row = TypeVar("Row")


def announced(stage: str, rows: Sequence[Row], name: Callable[[Row], str]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        print(f"{stage} {number}/{len(rows)}: {name(row)}", file=sys.stderr)
        yield row


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def title(row: Case | Law | Scaling) -> str:
    return f"`{row.work.model}`: {row.label}"


def duration(rounds: Rounds) -> str:
    seconds = median_seconds(rounds)
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def factors(values: Iterable[float]) -> str:
    return " / ".join(f"{value:.2f}x" if value < 100 else f"{value:.0f}x" for value in values)


def mebibytes(size: int) -> str:
    return f"{size / 2**20:.0f}"


def met(holds: bool) -> str:
    return "met" if holds else "**missed**"


def verdict(names: Sequence[str], results: Iterable[bool]) -> str:
    """Of several builds. It names those that missed, unless all did."""
    missed = [name for name, holds in zip(names, results, strict=True) if not holds]
    some = f" with {', '.join(missed)}" if 0 < len(missed) < len(names) else ""
    return met(not missed) + some


def machine() -> str:
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{found[1] if found else platform.machine()}, {CORES} cores, {memory:.0f} GiB, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}. "
        f"The load average was {os.getloadavg()[0]:.1f} at the start."
    )


def laws(results: Sequence[tuple[Law, str, list[law.Comparison]]]) -> tuple[str, bool]:
    """Takes each law with its peer's name. Also returns whether all of them agree."""
    count = sum(len(comparisons) for _, _, comparisons in results)
    threshold = law.FALSE_ALARM / count
    rows, agree = [], True
    for case, peer_name, comparisons in results:
        worst = min(comparisons, key=lambda comparison: comparison.p)
        holds = worst.p >= threshold
        agree &= holds
        figures = [f"{worst.ours:.4g}", f"{worst.theirs:.4g}", f"{worst.p:.2g}"]
        rows.append([title(case), peer_name, worst.what, *figures, "yes" if holds else "**no**"])
    head = ["Parameters", "Peer", "Least alike", "Ours", "Theirs", "p", "Agree"]
    text = (
        f"## Agreement in law\n\n{law.SEEDS} seeds a side. Welch's test compares each statistic's "
        f"mean, and its mean distance from the pooled mean, at {law.SAMPLES_PER_RUN + 1} ticks. "
        f"Over {count} comparisons, Bonferroni's correction puts the threshold for a "
        f"{law.FALSE_ALARM:.0%} false alarm at p = {threshold:.1g}.\n\n{table(head, rows)}"
    )
    return text, agree


def race_row(race: Race, threads: int, names: Sequence[str]) -> list[str]:
    case, theirs, ours = race.case, race.theirs[threads], race.ours[threads]
    ratios = [median_ratio(theirs, rounds) for rounds in ours]
    our_peak = max(map(peak, ours))
    return [
        title(case),
        str(threads),
        race.peer_names[threads],
        duration(theirs),
        " / ".join(map(duration, ours)),
        factors(ratios),
        f"{case.target:g}x",
        verdict(names, (ratio >= case.target for ratio in ratios)),
        mebibytes(peak(theirs)),
        mebibytes(our_peak),
        met(our_peak <= peak(theirs)) if case.large else "no target",
    ]


def speed(races: Sequence[Race], names: Sequence[str]) -> str:
    head = ["Work", "Threads", "Peer", "Peer's time", f"Ours ({' / '.join(names)})", "Ratio"]
    head += ["Target", "Speed", "Peer's MiB", "Our MiB", "Memory"]
    rows = [race_row(race, threads, names) for race in races for threads in race.theirs]
    return f"## Speed and peak memory\n\n{table(head, rows)}"


def second_thread(races: Sequence[Race], names: Sequence[str]) -> str:
    target, rows = cases.SECOND_THREAD_TARGET, []
    for race in races:
        gains = list(map(median_ratio, race.ours[1], race.ours[2]))
        found = verdict(names, (gain >= target for gain in gains))
        rows.append([title(race.case), factors(gains), f"{target}x", found])
    head = ["Work", f"Speed-up ({' / '.join(names)})", "Target", "Verdict"]
    return f"## A second thread\n\n{table(head, rows)}"


def sizes(
    results: Sequence[tuple[Scaling, list[tuple[float, float]]]], names: Sequence[str]
) -> str:
    """Takes, for each build, how many times its time and its memory grew."""
    rows = []
    targets = (cases.SCALING_TIME_TARGET, cases.SCALING_MEMORY_TARGET)
    for scaling, growth in results:
        row = [title(scaling)]
        for values, most in zip(zip(*growth, strict=True), targets, strict=True):
            row += [factors(values), f"{most}x", verdict(names, (v <= most for v in values))]
        rows.append(row)
    builds = " / ".join(names)
    head = ["Work", f"Time ({builds})", "At most", "Verdict", "Memory", "At most", "Verdict"]
    return f"## Ten times the agents, on all cores\n\n{table(head, rows)}"


def method(rounds: int, engines: Iterable[str]) -> str:
    common = (
        f"The sides ran in turn, each in a new process, with a new seed in each round (rounds: "
        f"{rounds}). Times are medians, and a ratio is the median of the rounds' ratios. Each side "
        "is timed by its own clock, from tick 0, so start-up counts for neither. An untimed "
        "process of one tick comes before each timed one, so that both find memory equally warm. "
        '"Statistics" means that both sides take them every tick. Memory is the highest peak '
        "resident size of the whole process in any round, as wait4 reports it."
    )
    return "## Method\n\n" + "\n".join(f"- {text}" for text in (common, *engines))
