"""Ctrl-C, progress, and exceptions that cross C, during a long call of the engine."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from types import TracebackType
from typing import TYPE_CHECKING

from ._native import ffi

if TYPE_CHECKING:
    from ._calls import CData


class _Thread(threading.local):
    deferred: BaseException | None = None
    watch: Watch | None = None


_thread = _Thread()


def defer(_: object, exception: BaseException, traceback: TracebackType | None) -> None:
    """The `onerror` of a callback. The engine call that led to it raises the exception."""
    if _thread.deferred is None:
        _thread.deferred = exception.with_traceback(traceback)
    if _thread.watch:
        _thread.watch.stop[0] = 1


def raise_deferred() -> None:
    exception, _thread.deferred = _thread.deferred, None
    if exception:
        raise exception


class Watch:
    """Surrounds a long call that has a `stop` flag and calls python_progress now and then.

    Python runs its signal handlers on entering the callback. If one raises, as Ctrl-C's does, or
    if `progress` does, the flag is set and the exception comes out of the call.
    """

    def __init__(self, progress: Callable[[int], object] | None = None, stop: CData = None) -> None:
        self.progress = progress
        self.stop = stop or ffi.new("sig_atomic_t *")

    def __enter__(self) -> Watch:
        self._outer, _thread.watch = _thread.watch, self
        return self

    def __exit__(self, *_: object) -> None:
        _thread.watch = self._outer
        raise_deferred()


@contextmanager
def patience(wanted: bool) -> Iterator[None]:
    """Within a Watch: the first Ctrl-C lets a step in Python finish, so that the run can go on."""

    def interrupt_later(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        defer(None, KeyboardInterrupt(), None)

    wanted = wanted and threading.current_thread() is threading.main_thread()
    if not wanted or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    try:
        signal.signal(signal.SIGINT, interrupt_later)
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _report_progress(_context: CData, done: int = 0) -> None:
    if _thread.watch and _thread.watch.progress:
        _thread.watch.progress(done)


ffi.def_extern("python_progress", onerror=defer)(_report_progress)
ffi.def_extern("python_heartbeat", onerror=defer)(_report_progress)


class Background:
    """One lasting thread for long calls with a `stop` flag, which Ctrl-C in the caller sets."""

    def __init__(self) -> None:
        self.stop = ffi.new("sig_atomic_t *")
        self._thread = ThreadPoolExecutor(1, "populace")
        self._turn = threading.Lock()

    def run(self, work: Callable[[], object]) -> None:
        with self._turn:
            self.stop[0] = 0
            future = self._thread.submit(work)
            try:
                future.result()
            except BaseException:
                self.stop[0] = 1
                wait([future])
                raise

    def close(self, last_work: Callable[[], object] = lambda: None) -> None:
        self.run(last_work)
        self._thread.shutdown()
