"""The models that Henad has too: agreement in law, then speed, a second thread and size."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from . import cases, law, report, timing
from .cases import Case, Scaling
from .engine import Peer
from .populace import Populace
from .report import announced, title


class Rows(NamedTuple):
    cases: list[Case]
    scalings: list[Scaling]


def matching(text: str) -> Rows:
    def holds(row: Case | Scaling) -> bool:
        return text in f"{row.work.model} {row.label}".lower()

    return Rows(list(filter(holds, cases.CASES)), list(filter(holds, cases.SCALINGS)))


def sections(
    rows: Rows,
    builds: Sequence[Populace],
    get_peer: Callable[[], Peer],
    rounds: int,
    law_only: bool,
) -> Iterator[str]:
    names = [build.name for build in builds]
    if rows.cases:
        peer, models = get_peer(), {case.work.model for case in rows.cases}
        laws = [row for row in cases.LAWS if row.work.model in models]
        # One build speaks for all, since the tests hold every compiler to the same state hashes.
        ours, rival = builds[0], peer.builds[0]
        compared = [
            (row, rival.name, law.compare(row.work, ours, rival))
            for row in announced("law", laws, title)
        ]
        yield from law.insist(*report.laws(compared))
        if not law_only:
            timed = [
                timing.race(row, builds, peer, rounds)
                for row in announced("speed", rows.cases, title)
            ]
            yield report.speed(timed, names)
            if timing.CORES > 1 and (parallel := [race for race in timed if race.case.parallel]):
                yield report.second_thread(parallel, names)
    if rows.scalings and not law_only:
        grown = [
            (row, [timing.scale(row, build, rounds) for build in builds])
            for row in announced("size", rows.scalings, title)
        ]
        yield report.sizes(grown, names)
