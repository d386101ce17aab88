"""The models in examples/, compiled as a user's are, against plain loops on one thread."""

import math
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import baseline, law, report, timing
from .cases import Law
from .engine import ROOT, Settings, Timeable, Work
from .populace import Populace

METHOD = f"""\
Examples: each is compiled for this processor by `cc`, whichever compiler built the program. Its \
plain loop is in `bench/baseline`, built with `{" ".join(baseline.FLAGS)}`. Both use one thread."""


@dataclass(frozen=True)
class ExampleWork(Work):
    raster: Path | None = None

    def arguments(self) -> list[str]:
        source = ROOT / "examples" / self.model / f"{self.model}.c"
        heights = ["--raster", f"height={self.raster}"] if self.raster else []
        return [str(source), *super().arguments()[1:], *heights]


@dataclass(frozen=True)
class Size:
    label: str
    settings: Settings
    ticks: int


@dataclass(frozen=True)
class Example:
    model: str
    target: float
    for_law: Size
    small: Size
    large: Size

    def work(self, size: Size, folder: Path) -> Work:
        on_hills = self.model == "forest_fire"
        raster = write_hills(folder, int(size.settings["grid_width"])) if on_hills else None
        return ExampleWork(self.model, size.settings, size.ticks, raster=raster)


def write_hills(folder: Path, side: int) -> Path:
    """The heights that the plain loop makes for itself."""
    path = folder / f"hills-{side}.txt"
    across = [90 * math.sin(x / 11) for x in range(side)]
    with path.open("w") as file:
        for down in (math.cos(y / 17) for y in range(side)):
            print(" ".join(str(math.floor(60 + wave * down)) for wave in across), file=file)
    return path


def cells(side: int, ticks: int, **more: float) -> Size:
    return Size(f"{side} by {side} cells", {"grid_width": side, "grid_height": side, **more}, ticks)


def town(side: int, ticks: int, **more: float) -> Size:
    return cells(side, ticks, num_agents=side * side * 74 // 100, **more)


def people(count: int, ticks: int, **more: float) -> Size:
    return Size(f"{count:,} agents", {"num_agents": count, **more}, ticks)


def walkers(count: int, ticks: int) -> Size:
    side = round(math.sqrt(20 * count))
    return people(count, ticks, world_width=side, world_height=side)


EXAMPLES = [
    Example("forest_fire", 2, cells(60, 16, lightning=0.002), cells(200, 2000), cells(2000, 100)),
    Example("bounded_confidence", 2, walkers(320, 12), walkers(2000, 500), walkers(500_000, 10)),
    Example("adaptive_voter", 1, people(500, 12), people(5000, 1000), people(1_000_000, 10)),
    Example("civil_violence", 1, town(24, 20, legitimacy=0.6), town(40, 1000), town(1000, 5)),
    Example("spatial_dilemma", 2, cells(30, 8), cells(100, 2000), cells(2000, 50)),
]


def laws(build: Populace, folder: Path, seeds: int = law.SEEDS) -> tuple[str, bool]:
    plain = baseline.peer("plain loop").builds[0]
    results = []
    for example in EXAMPLES:
        work = example.work(example.for_law, folder)
        compared = law.compare(work, build, plain, seeds)
        results.append((Law(example.for_law.label, work), plain.name, compared))
    return report.laws(results)


def row(
    sides: Sequence[Timeable], example: Example, size: Size, work: Work, rounds: int
) -> list[str]:
    print(f"examples: {example.model}, {size.label}", file=sys.stderr)
    ours, plain = timing.in_turn([(side, work, 1) for side in sides], rounds)
    ratio = timing.median_ratio(plain, ours)
    return [
        f"`{example.model}`: {size.label}, {size.ticks} ticks",
        report.duration(plain),
        report.duration(ours),
        report.factors([ratio]),
        f"{example.target:g}x",
        report.met(ratio >= example.target),
    ]


def sections(build: Populace, rounds: int, law_only: bool) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        yield from law.insist(*laws(build, Path(name)))
        if law_only:
            return
        sides: list[Timeable] = [build, baseline.Baseline("plain loop")]
        rows = [
            row(sides, example, size, example.work(size, Path(name)), rounds)
            for example in EXAMPLES
            for size in (example.small, example.large)
        ]
    head = ["Work", "Plain loop", "Populace", "Ratio", "Target", "Verdict"]
    yield f"## Examples\n\n{report.table(head, rows)}"
