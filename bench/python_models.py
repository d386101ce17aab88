"""The models of examples/python, against the same models in Modelly."""

from dataclasses import replace

from . import modelly, report, timing
from .engine import ROOT
from .playbook_report import fastest_variant
from .playbooks import PLAYBOOKS, Playbook
from .populace import Populace
from .python_package import FromPython

METHOD = """\
Models in Python: the wall clock goes round `Simulation(...)` and `run(ticks)`, with every \
statistic at every tick and the frame. Modelly's is the CPU time of its fastest variant, after a \
small run. Neither side counts imports."""

TARGET = 3
EXAMPLES = ROOT / "examples" / "python"


def speed_row(row: Playbook, build: Populace, rounds: int) -> list[str]:
    variant, work = modelly.Variant(row, fastest_variant(row)), row.work()
    in_python = replace(work, model=str(EXAMPLES / f"{row.model}.py"))
    theirs, ours, in_c = timing.in_turn(
        [(variant, work, 1), (FromPython(build), in_python, 1), (build, work, 1)], rounds
    )
    ratio = timing.median_ratio(theirs, ours)
    return [
        f"`{row.model}`",
        f"{report.duration(theirs)} (`{variant.name}`)",
        report.duration(ours),
        report.duration(in_c),
        report.factors([ratio]),
        f"{TARGET}x",
        report.met(ratio >= TARGET),
    ]


def section(build: Populace, rounds: int) -> str:
    if not modelly.is_at_hand():
        return "**Modelly could not be installed**, so the models written in Python were not timed."
    chosen = [row for row in PLAYBOOKS if (EXAMPLES / f"{row.model}.py").exists()]
    rows = [speed_row(row, build, rounds) for row in report.announced("in Python", chosen, str)]
    head = ["Model", "Modelly", "Ours in Python", "Ours in C", "Ratio to Modelly"]
    head += ["Target", "Verdict"]
    return (
        f"## Models written in Python\n\nAt the size `large`, on one thread, built by {build.name}."
        f"\n\n{report.table(head, rows)}"
    )
