"""Checks Populace against its peers in law, then times them. `make bench` runs this."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from . import (
    app,
    baseline,
    cases,
    checkpoints,
    examples,
    gaps,
    henad,
    huge,
    loading,
    modelly,
    playbook_report,
    populace,
    python_models,
    python_package,
    races,
    report,
    studies,
)
from .engine import ROOT, BenchError, Peer
from .playbooks import PLAYBOOKS


@dataclass(frozen=True)
class Job:
    builds: list[populace.Populace]
    only: str
    rounds: int
    law_only: bool
    baseline: bool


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


def compiler_of(program: Path) -> str:
    """From the marks that compilers leave in a program. The start-up files always leave gcc's."""
    data = program.read_bytes()
    found = re.search(rb"clang version \d[\d.]+", data) or re.search(rb"GCC: \([^\0]+", data)
    return found[0].decode() if found else "an unknown compiler"


@dataclass(frozen=True)
class Part:
    name: str
    run: Callable[[], Iterable[str]]
    method: str = ""
    has_rows: bool = False  # that --only picks, whatever the part's name
    checks_law: bool = False
    needs_peer: bool = False


def parts(job: Job, methods: list[str]) -> list[Part]:
    """The races add their peer's method to `methods`, since it is known only once they have run."""
    builds, first, rounds = job.builds, job.builds[0], job.rounds
    raced = races.matching(job.only)
    playbooks = [row for row in PLAYBOOKS if job.only in f"{row.model} playbooks"]
    awkward = gaps.matching(job.only)

    def peer() -> Peer:
        found = baseline.peer() if job.baseline else henad.peer()
        methods.append(found.method)
        return found

    return [
        Part(
            "",
            lambda: races.sections(raced, builds, peer, rounds, job.law_only),
            has_rows=any(raced),
            checks_law=True,
        ),
        Part(
            "playbooks",
            lambda: playbook_report.sections(playbooks, builds, rounds, job.law_only),
            modelly.METHOD,
            has_rows=bool(playbooks),
            checks_law=True,
            needs_peer=True,
        ),
        Part(
            "examples",
            lambda: examples.sections(first, rounds, job.law_only),
            examples.METHOD,
            checks_law=True,
        ),
        Part("app", lambda: [app.section(app.ROWS, first, rounds)]),
        Part("python", lambda: [python_package.section(first, rounds)], python_package.METHOD),
        Part(
            "python",
            lambda: [python_models.section(first, rounds)],
            python_models.METHOD,
            needs_peer=True,
        ),
        Part("sweeps", lambda: studies.sections(builds, rounds, not job.baseline), studies.METHOD),
        Part("checkpoints", lambda: [checkpoints.section(first, rounds)], checkpoints.METHOD),
        Part("huge", lambda: [huge.section(first)], huge.METHOD),
        Part("loading", lambda: [loading.section(builds, rounds)], loading.METHOD, needs_peer=True),
        Part("gaps", lambda: [gaps.section(awkward, first)], gaps.METHOD, has_rows=bool(awkward)),
    ]


def sections(arguments: argparse.Namespace) -> Iterator[str]:
    pairs = [build.split("=", 1) for build in arguments.builds]
    builds = [populace.Populace(name, Path(program).resolve()) for name, program in pairs]
    only = arguments.only.lower()
    job = Job(builds, only, arguments.rounds, arguments.law_only, arguments.baseline)
    methods = [populace.METHOD]
    every_part = parts(job, methods)
    chosen = [part for part in every_part if part.has_rows or only in part.name]
    if not chosen:
        names = {case.work.model for case in cases.CASES} | {part.name for part in every_part}
        raise BenchError(f'no row holds "{only}"; try one of {", ".join(sorted(names - {""}))}')
    compilers = " and ".join(compiler_of(build.program) for build in builds)
    yield f"# Benchmark of {datetime.now():%Y-%m-%d %H:%M}"
    yield f"{report.machine()} Populace was built by {compilers}."
    for part in chosen:
        if (job.law_only and not part.checks_law) or (job.baseline and part.needs_peer):
            continue
        yield from part.run()
        if part.method:
            methods.append(part.method)
    if not job.law_only:
        yield report.method(job.rounds, methods)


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
