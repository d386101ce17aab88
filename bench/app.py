"""The app: what a viewer costs a run, how soon an edit is acknowledged, and a study's views."""

import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from statistics import median

from . import cases, report
from .app_client import App, Json, Page
from .cases import M
from .engine import Timed, Work, execute
from .populace import Populace
from .timing import CORES

RATE_TARGET = 0.85
ACK_TARGET_SECONDS = 0.1
THREADS = max(CORES - 1, 1)
VIEWPORT = {"width": 1280, "height": 800}
EDITS = 40


@dataclass(frozen=True)
class Row:
    label: str
    work: Work
    live_parameter: str | None = None  # one to edit, which may be set to 0.05
    viewer_reads: bool = True


ENDEMIC = cases.virus(1500, num_agents=M, initial_outbreak_size=10_000, gain_resistance_chance=0)
ROWS = [
    Row("1M nodes", ENDEMIC, "recovery_chance"),
    Row("1M nodes, a viewer that has frozen", ENDEMIC, viewer_reads=False),
    Row("1M boids", cases.boids(M, 12), "separation"),
    Row("4096²", cases.grid("game_of_life", 4096, 5000)),
    Row("200k ants", cases.ants(200_000, 1000)),
]


@contextmanager
def opened(build: Populace, work: Work) -> Iterator[tuple[App, Page]]:
    arguments = work.arguments()[: -len(["--steps", "N"])]
    app = App(build.program, [*arguments, "--threads", THREADS])
    try:
        page = Page(app.address)
        page.wait_for_build()
        page.do("pace", rate=None, layoutWhilePaused=False)
        yield app, page
    finally:
        app.stop()


def watch(build: Populace, row: Row) -> tuple[float, float]:
    """The seconds that the ticks took, and the frames a second."""
    with opened(build, row.work) as (app, page):
        viewer = page if row.viewer_reads else Page(app.address)
        viewer.frame(VIEWPORT["width"], VIEWPORT["height"])
        frames, began = 0, time.monotonic()
        page.send("play", until=row.work.ticks)
        viewer.send("frame", **VIEWPORT)
        while page["replay"]["tick"] < row.work.ticks:
            page.receive()
            if page.frames:
                frames += 1
                page.frames.clear()
                page.send("frame", **VIEWPORT)
        seconds = time.monotonic() - began
    return seconds, frames / seconds


def slowest_ack(build: Populace, row: Row) -> float:
    with opened(build, row.work) as (_, page):
        page.do("play")
        waits = []
        for _ in range(EDITS):
            page.frames.clear()
            page.send("frame", **VIEWPORT)
            time.sleep(0.02)
            began = time.monotonic()
            page.do("set", id=row.live_parameter, value=0.05)
            waits.append(time.monotonic() - began)
    return max(waits)


def measured(build: Populace, row: Row, rounds: int) -> list[str]:
    print(f"{row.work.model}, {row.label}", file=sys.stderr)
    results = []
    for _ in range(rounds):
        bare = build.measure(row.work, THREADS, 1).seconds
        sampled = build.measure(replace(row.work, timed=Timed.SAMPLED_STEPS), THREADS, 1).seconds
        seconds, frames = watch(build, row)
        results.append((row.work.ticks / seconds, frames, sampled / seconds, bare / seconds))
    rate, frames, of_sampled, of_bare = map(median, zip(*results, strict=True))
    cells = [f"`{row.work.model}`: {row.label}", f"{rate:.3g}", f"{frames:.1f}"]
    cells += [f"{of_sampled:.0%}", f"{of_bare:.0%}"]
    cells.append(report.met(of_sampled >= RATE_TARGET))
    if not row.live_parameter:
        return [*cells, "", ""]
    wait = slowest_ack(build, row)
    met = report.met(wait <= ACK_TARGET_SECONDS)
    return [*cells, f"{wait * 1000:.1f} ms", met]


STUDY = ["sir", "--set", "grid_width=4", "--set", "grid_height=4", "--steps", "3"]
STUDY += ["--vary", "infection_rate=0.001:1:0.001", "--vary", "recovery_rate=0.001:1:0.001"]
VIEWS: list[tuple[str, str, Json]] = [
    ("Opening it", "outline", {}),
    ("A response curve", "response", {"measure": 0, "x": 0, "held": [None, "0.5"]}),
    ("A heat map of every run", "response", {"measure": 0, "x": 0, "y": 1, "map": True}),
    ("The first page of runs", "runs", {}),
    ("The first page, sorted by a measure", "runs", {"measure": 0}),
    ("The last page, sorted by a measure", "runs", {"measure": 0, "page": 19_999}),
]


def study_views(build: Populace) -> str:
    print("the views of a million runs", file=sys.stderr)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        measure = ["--measure", "infected.final"]
        execute([build.program, "sweep", *STUDY, *measure, "--out", folder])
        app = App(build.program, ["--open", folder])
        try:
            page = Page(app.address)
            page.wait_for_build()
            for label, kind, fields in VIEWS:
                began = time.monotonic()
                page.do(f"study.{kind}", study=0, **fields)
                rows.append([label, f"{(time.monotonic() - began) * 1000:.0f} ms"])
        finally:
            app.stop()
    return report.table(["A study of 1,000,000 points and one measure", "Answer (one round)"], rows)


def section(rows: Sequence[Row], build: Populace, rounds: int) -> str:
    head = ["Work", "Ticks a second", "Frames a second", "Of headless", "Of bare steps"]
    head += [
        f"At least {RATE_TARGET:.0%}",
        "Slowest ack",
        f"Within {ACK_TARGET_SECONDS * 1000:g} ms",
    ]
    return (
        f"## The app\n\nThe {build.name} build steps on {THREADS} of {CORES} cores, with the "
        f"layout on. The viewer asks for a frame of {VIEWPORT['width']} by {VIEWPORT['height']} "
        "pixels as soon as it has the last, and draws nothing. Headless is `populace bench --every "
        "1`, which like the app takes statistics every tick; bare steps take none. The slowest ack "
        f"is of {EDITS} edits at full speed.\n\n"
        + report.table(head, [measured(build, row, rounds) for row in rows])
        + "\n\n"
        + study_views(build)
    )
