"""Our side."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

from .engine import Measurement, Samples, Timed, Work, collect, execute, execute_for_peak

METHOD = """\
Populace: `build_seconds` and `step_seconds` of `populace bench --reps 1 --json`, with `--every 1` \
for statistics. It is built as `make` builds it, with no flag for this processor."""


@dataclass(frozen=True)
class Populace:
    name: str
    program: Path

    def measure(self, work: Work, threads: int, seed: int) -> Measurement:
        command = ["bench", *work.arguments(), "--threads", str(threads), "--seed", str(seed)]
        command += ["--warmup", "0", "--reps", "1", "--json"]
        if work.timed in (Timed.SAMPLED_STEPS, Timed.WHOLE_RUN):
            command += ["--every", "1"]
        output, peak = execute_for_peak([self.program, *command])
        build, steps = (json.loads(output)[f"{key}_seconds"]["median"] for key in ("build", "step"))
        seconds = {Timed.BUILD: build, Timed.WHOLE_RUN: build + steps}.get(work.timed, steps)
        return Measurement(seconds, peak)

    def memory_available(self) -> int:
        return int(json.loads(execute([self.program, "info", "--json"]))["memory_bytes"])

    def sample(self, work: Work, every: int, seeds: int) -> Samples:
        command = ["run", *work.arguments(), "--threads", "1"]
        command += ["--stats", "-", "--every", str(every)]
        outputs = (execute([self.program, *command, "--seed", str(seed)]) for seed in range(seeds))
        return collect(row for output in outputs for row in csv.DictReader(output.splitlines()))
