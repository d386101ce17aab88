"""Taking ticks, with samples, a progress bar and Ctrl-C."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from ._calls import CData, c_text, call, fail, whole
from ._interrupts import Watch, patience
from ._native import ffi, lib
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from ._handle import Handle
    from .model import Model
    from .scenario import Scenario

Progress: TypeAlias = bool | Callable[[int], object]
Report: TypeAlias = Callable[[int], object] | None

_step = lib.pop_sim_step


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
def reporter(progress: Progress, first: int, total: int | None, unit: str) -> Iterator[Report]:
    """What to tell how far the work has come, for the `progress` that a user gave."""
    if callable(progress) or not progress:
        yield progress or None
        return
    from tqdm.auto import tqdm

    with tqdm(initial=first, total=total, unit=unit) as bar:
        yield lambda done: bar.update(done - bar.n)


class Running:
    """The part of Simulation that takes ticks."""

    model: Model
    _handle: Handle
    _scenario: Scenario
    _needs_plan: bool
    _series: Series | None = None

    def step(self, ticks: int = 1) -> None:
        """Goes on for some ticks, following the schedule but gathering no statistics."""
        handle = self._handle
        with handle.lock:
            if ticks != 1 or self._needs_plan or handle.gone or handle.running:
                plan = self._scenario.plan()
                plan.until = whole("the last tick", self.tick + whole("ticks", ticks))
                plan.stop_when = ffi.NULL
                self._follow(plan)
                return
            # One tick is the inner loop of many a script, so it goes the shortest way.
            handle.changing()
            if _step(handle.pointer, 1, handle.error):
                fail(handle.error)

    def run(
        self,
        ticks: int | None = None,
        *,
        until: int | None = None,
        every: int = 1,
        stop: str | None = None,
        progress: Progress = False,
    ) -> pd.DataFrame:
        """Goes on for some `ticks`, or `until` a tick, and returns the statistics by tick.

        There are rows for the present tick, each multiple of `every` and the last tick.
        `stop` is a condition, such as "infected == 0". `progress` is True for a tqdm bar, or a
        function that gets the tick about ten times a second.
        """
        with self._handle:
            last, every = self._last_tick(ticks, until), whole("every", every)
            series = self._series = Series(self.model)
            with reporter(progress, self.tick, last, "tick") as report:
                self._sample(series, last, every, stop, report)
                if report:
                    report(self.tick)
            return self.series

    def iterate(
        self,
        ticks: int | None = None,
        *,
        until: int | None = None,
        every: int = 1,
        stop: str | None = None,
    ) -> Iterator[int]:
        """As `run`, but a loop, which pauses at each tick that has a row and gives that tick."""
        return self._pauses(self._last_tick(ticks, until), whole("every", every, least=1), stop)

    @property
    def series(self) -> pd.DataFrame:
        """What the latest `run` or `iterate` gathered, also if Ctrl-C or a failure ended it."""
        return (self._series or Series(self.model)).frame()

    @property
    def tick(self) -> int:
        """The ticks completed."""
        return self._handle.ask(lib.pop_tick)

    def _last_tick(self, ticks: int | None, until: int | None) -> int:
        self._handle.expect_idle("step")
        if (ticks is None) == (until is None):
            raise InputError("give either a number of ticks or until=TICK")
        last = whole("until", until if ticks is None else self.tick + whole("ticks", ticks))
        if last < self.tick:
            raise InputError(f"the simulation is at tick {self.tick}, which is past {last}")
        return last

    def _pauses(self, until: int, every: int, stop: str | None) -> Iterator[int]:
        series = self._series = Series(self.model)
        self._sample(series, self.tick, 0, stop)
        yield self.tick
        while (tick := self.tick) < until:
            self._sample(series, min(until, tick + every - tick % every), 0, stop)
            if self.tick == tick:  # the stop condition holds
                return
            yield self.tick

    def _sample(
        self, series: Series, until: int, every: int, stop: str | None, report: Report = None
    ) -> None:
        plan, condition = self._scenario.plan(), c_text(stop)
        plan.until, plan.every, plan.stop_when = until, every, condition or plan.stop_when
        plan.sample, plan.context = ffi.addressof(lib, "python_series_add"), series.samples
        self._follow(plan, report)

    def _follow(self, plan: CData, report: Report = None) -> None:
        handle = self._handle

        def between_ticks(tick: int) -> None:
            handle.version += 1
            if report:
                report(tick)
                handle.changing()

        with handle as pointer, Watch(between_ticks) as watch, patience(self.model._in_python):
            handle.expect_idle("step")
            handle.changing()
            plan.progress, plan.stop = lib.python_progress, watch.stop
            try:
                handle.running = True
                call(lib.pop_sim_run, pointer, plan, ffi.NULL)
            finally:
                handle.running = False
                handle.version += 1
