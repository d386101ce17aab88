"""What running a C model from Python costs, beside the command line of the same build."""

import json
import sys
from dataclasses import dataclass
from statistics import median

from . import cases, report, timing
from .engine import ROOT, Measurement, Timed, Work, execute
from .populace import Populace

METHOD = """\
From Python: the clock goes round `Simulation(...)` and `run(ticks)`, with its frame, or round a \
`for` loop over `step()`. Starting the interpreter and importing are left out."""

SLOWDOWN_TARGET = 1.05
STEP_SECONDS_TARGET = 3e-6

WHOLE = Timed.WHOLE_RUN
RUNS = {
    "1M nodes, 300 ticks": cases.virus(300, WHOLE, num_agents=10**6, initial_outbreak_size=10**4),
    "2048² cells, 300 ticks": cases.grid("sir", 2048, 300, WHOLE),
    "10,000 boids, 100 ticks": Work("boids", cases.boids(10_000).settings, 100, WHOLE),
}
TINY = cases.virus(500_000, num_agents=10)


def run_script(build: Populace, script: str, *arguments: str) -> str:
    """Runs a file of this folder with the build's package. -c keeps the folder, and so its own
    populace.py, off the path."""
    start = f"import runpy; runpy.run_path({str(ROOT / 'bench' / script)!r}, run_name='__main__')"
    package = {"PYTHONPATH": str(build.program.parent / "python")}
    return execute([ROOT / ".venv/bin/python", "-c", start, *arguments], package)


@dataclass(frozen=True)
class FromPython:
    build: Populace
    name: str = "Python"

    def measure(self, work: Work, threads: int, seed: int) -> Measurement:
        keywords = json.dumps({**work.settings, "threads": threads, "seed": seed})
        way = "run" if work.timed == WHOLE else "step"
        arguments = (way, work.model, str(work.ticks), keywords)
        return Measurement(float(run_script(self.build, "python_driver.py", *arguments)), 0)


def section(build: Populace, rounds: int) -> str:
    rows, sides = [], (build, FromPython(build))
    for label, work in RUNS.items():
        print(f"from Python: {work.model}, {label}", file=sys.stderr)
        command, python = timing.in_turn([(side, work, 1) for side in sides], rounds)
        ratio = timing.median_ratio(python, command)
        times = [report.duration(command), report.duration(python)]
        verdict = report.met(ratio <= SLOWDOWN_TARGET)
        target = f"{SLOWDOWN_TARGET - 1:+.0%}"
        rows.append([f"`{work.model}`: {label}", *times, f"{ratio - 1:+.1%}", target, verdict])
    command, python = timing.in_turn([(side, TINY, 1) for side in sides], rounds)
    extra = median(a.seconds - b.seconds for a, b in zip(python, command, strict=True)) / TINY.ticks
    rows.append(
        [
            f"`{TINY.model}`: 10 nodes, {TINY.ticks:,} calls of `step()`",
            report.duration(command),
            report.duration(python),
            f"{extra * 1e6:+.2f} µs a call",
            f"{STEP_SECONDS_TARGET * 1e6:+.0f} µs",
            report.met(extra < STEP_SECONDS_TARGET),
        ]
    )
    head = ["Work", "Command line", "Python", "Difference", "Target", "Verdict"]
    return f"## From Python\n\nOn one thread, built by {build.name}.\n\n{report.table(head, rows)}"
