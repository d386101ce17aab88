"""Checks Populace against its peers in law, then times them. `make bench` runs this."""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from . import (
    app,
    baseline,
    cases,
    checkpoints,
    examples,
    gaps,
    huge,
    law,
    loading,
    modelly,
    playbook_report,
    populace,
    python_models,
    python_package,
    report,
    studies,
    timing,
)
from .cases import Case, Law, Scaling
from .engine import ROOT, BenchError
from .playbooks import PLAYBOOKS

Row = TypeVar("Row", Case, Law, Scaling)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("builds", nargs="+", metavar="NAME=PROGRAM", help="a build of populace")
    parser.add_argument("--only", default="", help="the rows whose model or label holds this text")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--law-only", action="store_true", help="time nothing")
    parser.add_argument("--baseline", action="store_true", help="use the plain C loops as the peer")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not all("=" in build for build in arguments.builds):
        parser.error("give each build as NAME=PROGRAM, such as gcc=build/populace")
    return arguments


def matching(rows: Iterable[Row], text: str) -> list[Row]:
    return [row for row in rows if text.lower() in f"{row.work.model} {row.label}".lower()]


def announced(stage: str, rows: list[Row]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        print(f"{stage} {number}/{len(rows)}: {row.work.model}, {row.label}", file=sys.stderr)
        yield row


def compiler_of(program: Path) -> str:
    """From the marks that compilers leave in a program. The start-up files always leave gcc's."""
    data = program.read_bytes()
    found = re.search(rb"clang version \d[\d.]+", data) or re.search(rb"GCC: \([^\0]+", data)
    return found[0].decode() if found else "an unknown compiler"


def sections(arguments: argparse.Namespace) -> Iterator[str]:
    pairs = [build.split("=", 1) for build in arguments.builds]
    builds = [populace.Populace(name, Path(program).resolve()) for name, program in pairs]
    names = [build.name for build in builds]
    chosen, scalings = (
        matching(cases.CASES, arguments.only),
        matching(cases.SCALINGS, arguments.only),
    )
    playbooks = [row for row in PLAYBOOKS if arguments.only.lower() in f"{row.model} playbooks"]
    from_python = arguments.only.lower() in "python"
    sweeps = arguments.only.lower() in studies.NAMES
    watched = app.ROWS if arguments.only.lower() in "app" else []
    saves = arguments.only.lower() in "checkpoints"
    loads = arguments.only.lower() in loading.NAMES
    largest = arguments.only.lower() in "huge"
    untuned = arguments.only.lower() in "examples"
    awkward = gaps.matching(arguments.only)
    others = (loads, saves, awkward, watched, from_python, sweeps, largest, untuned)
    if not (any(others) or chosen or scalings or playbooks):
        models = ", ".join(
            [
                *sorted({case.work.model for case in cases.CASES}),
                "playbooks",
                "loading",
                "python",
                "sweep",
                "app",
                "checkpoints",
                "huge",
                "gaps",
                "examples",
            ]
        )
        raise BenchError(f'no row holds "{arguments.only}"; try one of {models}')
    raced = {(case.work.model, case.peer) for case in chosen}
    laws = [row for row in cases.LAWS if (row.work.model, row.peer) in raced]
    peers = {
        name: baseline.peer() if arguments.baseline else cases.PEERS[name]()
        for name in sorted({case.peer for case in chosen})
    }
    methods = [populace.METHOD, *(peer.method for peer in peers.values())]

    compilers = " and ".join(compiler_of(build.program) for build in builds)
    yield f"# Benchmark of {datetime.now():%Y-%m-%d %H:%M}"
    yield f"{report.machine()} Populace was built by {compilers}."

    if laws:
        # One build speaks for all, since the tests hold every compiler to the same state hashes.
        compared = []
        for row in announced("law", laws):
            rival = peers[row.peer].builds[0]
            compared.append((row, rival.name, law.compare(row.work, builds[0], rival)))
        text, agree = report.laws(compared)
        yield text
        if not agree:
            raise BenchError("the two sides disagree in law, so their times would mean nothing")
    if playbooks and not arguments.baseline:
        yield from playbook_report.sections(playbooks, builds, arguments.rounds, arguments.law_only)
        methods.append(modelly.METHOD)
    if untuned:
        yield from examples.sections(builds[0], arguments.rounds, arguments.law_only)
        methods.append(examples.METHOD)
    if arguments.law_only:
        return

    rounds = arguments.rounds
    races = [
        timing.race(row, builds, peers[row.peer], rounds) for row in announced("speed", chosen)
    ]
    if races:
        yield report.speed(races, names)
    if timing.CORES > 1 and (parallel := [race for race in races if race.case.parallel]):
        yield report.second_thread(parallel, names)
    if scalings:
        grown = [
            (row, [timing.scale(row, build, rounds) for build in builds])
            for row in announced("size", scalings)
        ]
        yield report.sizes(grown, names)
    if watched:
        yield app.section(watched, builds[0], rounds)
    if from_python:
        yield python_package.section(builds[0], rounds)
        methods.append(python_package.METHOD)
    if from_python and not arguments.baseline:
        yield python_models.section(builds[0], rounds)
        methods.append(python_models.METHOD)
    if sweeps:
        yield from studies.sections(builds, rounds, not arguments.baseline)
        methods.append(studies.METHOD)
    if saves:
        yield checkpoints.section(builds[0], rounds)
        methods.append(checkpoints.METHOD)
    if largest:
        yield huge.section(builds[0])
        methods.append(huge.METHOD)
    if loads and not arguments.baseline:
        yield loading.section(builds, rounds)
        methods.append(loading.METHOD)
    if awkward:
        yield gaps.section(awkward, builds[0])
        methods.append(gaps.METHOD)
    yield report.method(rounds, methods)


def main() -> int:
    arguments = parse_arguments()
    path = ROOT / "build" / f"bench-{datetime.now():%Y%m%d-%H%M%S}.md"
    try:
        path.parent.mkdir(exist_ok=True)
        # Each section is saved as it comes, so a run that is cut short keeps what it has.
        for section in sections(arguments):
            print(section, end="\n\n", flush=True)
            with path.open("a") as file:
                print(section, end="\n\n", file=file)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        if path.exists():
            print(f"Saved as {path}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
