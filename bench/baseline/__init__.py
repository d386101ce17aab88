"""What stands in where Henad cannot be installed: a plain OpenMP C loop for each model."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path

from ..engine import (
    ROOT,
    Measurement,
    Peer,
    Samples,
    Timed,
    Work,
    collect,
    execute,
    execute_for_peak,
)

SOURCES = Path(__file__).parent
PROGRAMS = ROOT / "build" / "baseline"
FLAGS = ("-O3", "-march=native", "-fopenmp")
METHOD = f"""\
Baseline: the plain C loops in `bench/baseline`, built with `{" ".join(FLAGS)}`. The targets were \
set against Henad, so a verdict against the baseline is only a guide."""


@dataclass(frozen=True)
class Baseline:
    name: str

    def measure(self, work: Work, threads: int, seed: int) -> Measurement:
        every = 1 if work.timed is Timed.SAMPLED_STEPS else 0
        output, peak = execute_for_peak(
            command(work, every, seed), {"OMP_NUM_THREADS": str(threads)}
        )
        build, steps = map(float, output.splitlines()[-1].split())
        return Measurement(build if work.timed is Timed.BUILD else steps, peak)

    def sample(self, work: Work, every: int, seeds: int) -> Samples:
        one_thread = {"OMP_NUM_THREADS": "1"}
        outputs = (execute(command(work, every, seed), one_thread) for seed in range(seeds))
        return collect(row for text in outputs for row in csv.DictReader(text.splitlines()[:-1]))


def command(work: Work, every: int, seed: int) -> list[str]:
    settings = {**work.settings, "steps": work.ticks, "every": every, "seed": seed}
    return [str(PROGRAMS / work.model), *(f"{id_}={value}" for id_, value in settings.items())]


def peer(name: str = "baseline") -> Peer:
    PROGRAMS.mkdir(parents=True, exist_ok=True)
    main = SOURCES / "main.c"
    for source in set(SOURCES.glob("*.c")) - {main}:
        compiler = os.environ.get("CC", "cc")
        execute([compiler, *FLAGS, main, source, "-lm", "-o", PROGRAMS / source.stem])
    return Peer([Baseline(name)], METHOD)
