"""Many ticks in one call of the engine, with samples, a progress bar and Ctrl-C."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from ._calls import CData, Watch, c_text, call, patience, whole
from ._native import ffi, lib
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from .model import Model
    from .simulation import Simulation

Progress: TypeAlias = bool | Callable[[int], object]


class Series:
    """Samples of the statistics, in the memory that C wrote them to."""

    def __init__(self, model: Model) -> None:
        self.columns = model.stats
        samples = ffi.new("python_series *", {"width": len(self.columns)})
        self.samples = ffi.gc(samples, lib.python_series_free)

    def frame(self) -> pd.DataFrame:
        import pandas as pd

        count, width = self.samples.count, self.samples.width
        ticks = np.frombuffer(ffi.buffer(self.samples.ticks, 8 * count), np.int64).copy()
        values = np.frombuffer(ffi.buffer(self.samples.values, 8 * count * width), np.float64)
        index = pd.Index(ticks, name="tick")
        table = values.reshape(count, width).copy()
        return pd.DataFrame(table, index=index, columns=list(self.columns))


@contextmanager
def reporter(
    progress: Progress, first: int, total: int | None, unit: str
) -> Iterator[Callable[[int], object] | None]:
    """What to tell how far the work has come, for the `progress` that a user gave."""
    if callable(progress) or not progress:
        yield progress or None
        return
    from tqdm.auto import tqdm

    with tqdm(initial=first, total=total, unit=unit) as bar:
        yield lambda done: bar.update(done - bar.n)


def _follow(sim: Simulation, plan: CData, report: Callable[[int], object] | None = None) -> None:
    handle = sim._handle

    def between_ticks(tick: int) -> None:
        handle.version += 1
        if report:
            report(tick)
            handle.changing()

    with handle as pointer, Watch(between_ticks) as watch, patience(sim.model._in_python):
        handle.expect_idle("step")
        handle.changing()
        plan.progress, plan.stop = lib.python_progress, watch.stop
        try:
            handle.running = True
            call(lib.pop_sim_run, pointer, plan, ffi.NULL)
        finally:
            handle.running = False
            handle.version += 1


def step(sim: Simulation, ticks: int) -> None:
    plan = sim._scenario.plan()
    plan.until, plan.stop_when = whole("the last tick", sim.tick + ticks), ffi.NULL
    _follow(sim, plan)


def last_tick(sim: Simulation, ticks: int | None, until: int | None) -> int:
    sim._handle.expect_idle("step")
    if (ticks is None) == (until is None):
        raise InputError("give either a number of ticks or until=TICK")
    last = whole("until", until if ticks is None else sim.tick + whole("ticks", ticks))
    if last < sim.tick:
        raise InputError(f"the simulation is at tick {sim.tick}, which is past {last}")
    return last


def _sample(
    sim: Simulation,
    series: Series,
    until: int,
    every: int,
    stop: str | None,
    report: Callable[[int], object] | None = None,
) -> None:
    plan, condition = sim._scenario.plan(), c_text(stop)
    plan.until, plan.every, plan.stop_when = until, every, condition or plan.stop_when
    plan.sample, plan.context = ffi.addressof(lib, "python_series_add"), series.samples
    _follow(sim, plan, report)


def run(sim: Simulation, until: int, every: int, stop: str | None, progress: Progress) -> None:
    sim._series = Series(sim.model)
    with reporter(progress, sim.tick, until, "tick") as report:
        _sample(sim, sim._series, until, every, stop, report)
        if report:
            report(sim.tick)


def iterate(sim: Simulation, until: int, every: int, stop: str | None) -> Iterator[int]:
    series = sim._series = Series(sim.model)
    _sample(sim, series, sim.tick, 0, stop)
    yield sim.tick
    while (tick := sim.tick) < until:
        _sample(sim, series, min(until, tick + every - tick % every), 0, stop)
        if sim.tick == tick:  # the stop condition holds
            return
        yield sim.tick
