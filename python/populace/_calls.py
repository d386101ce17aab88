"""Calling the engine: text, statuses, ownership, and exceptions that cross C."""

from __future__ import annotations

import operator
import os
import signal
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from types import TracebackType
from typing import Any, NoReturn, SupportsIndex, TypeAlias

import numpy as np

from . import errors
from ._native import ffi, lib

CData: TypeAlias = Any
Path: TypeAlias = "str | os.PathLike[str]"

_EXCEPTIONS = {
    lib.POP_EINPUT: errors.InputError,
    lib.POP_ENOMEM: errors.OutOfMemoryError,
    lib.POP_EIO: errors.SystemFailure,
    lib.POP_EMODEL: errors.ModelError,
    lib.POP_ESTOPPED: errors.StateError,
}


def encode(value: Path) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise errors.InputError(f"{value!r} holds a null character")
    return encoded


def file_path(path: Path) -> str:
    """Takes ~ for the home folder, as the shell and pandas do."""
    return os.path.expanduser(os.fsdecode(path))


def decode(text: CData) -> str:
    """NULL gives the empty string."""
    return os.fsdecode(ffi.string(text)) if text else ""


def c_text(value: Path | None) -> CData:
    """For a field of a struct. The caller keeps the result for as long as the struct."""
    return ffi.NULL if value is None else ffi.new("char[]", encode(value))


def c_texts(values: Iterable[str]) -> tuple[CData, list[CData]]:
    """An array that ends with NULL, and what must be kept with it."""
    texts = [c_text(value) for value in values]
    return ffi.new("char *[]", [*texts, ffi.NULL]), texts


def whole(name: str, value: object, bits: int = 64, least: int = 0) -> int:
    """An argument for an unsigned C type. It may be written like 1e6."""
    exact = int(value) if isinstance(value, (float, np.floating)) and value.is_integer() else value
    if isinstance(exact, SupportsIndex) and least <= operator.index(exact) < 1 << bits:
        return operator.index(exact)
    raise errors.InputError(
        f"{name} must be a whole number from {least} to {(1 << bits) - 1}, not {value!r}"
    )


def choose(name: str, value: str, choices: dict[str, int]) -> int:
    if value not in choices:
        raise errors.InputError(f"{name} cannot be {value!r}; choose from {', '.join(choices)}")
    return choices[value]


def until_null(function: Callable[[int], CData]) -> Iterator[CData]:
    """The results of one of the engine's functions that give NULL past the last."""
    index = 0
    while item := function(index):
        yield item
        index += 1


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


def fail(error: CData) -> NoReturn:
    _raise_deferred()
    raise _EXCEPTIONS[error.status](ffi.string(error.message).decode(errors="replace"))


def _raise_deferred() -> None:
    exception, _thread.deferred = _thread.deferred, None
    if exception:
        raise exception


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function that ends with a `pop_error *`, without the interpreter's lock."""
    error = ffi.new("pop_error *")
    if status := function(*arguments, error):
        error.status = status
        fail(error)


def create(c_type: str, function: Callable[..., int], *arguments: object) -> CData:
    """The same, for a function whose last argument before the error gets a new `c_type`."""
    result = ffi.new(f"{c_type} **")
    call(function, *arguments, result)
    return result[0]


def find(result: CData, function: Callable[..., int], *arguments: object) -> CData:
    """The same, for a function that looks a name up and writes to `result`."""
    try:
        call(function, *arguments, result)
    except errors.InputError as error:
        raise errors.UnknownName(str(error)) from None
    return result[0]


class Owned:
    """An object of the engine's, freed before all that it `needs`, even in a cycle of garbage."""

    def __init__(self, pointer: CData, free: Callable[[CData], None], *needs: object) -> None:
        self.pointer = pointer
        self.needs = needs
        self.free = weakref.finalize(self, _free, free, pointer, needs)
        self.free.atexit = False  # a daemon thread may still be using it


def _free(free: Callable[[CData], None], pointer: CData, _needs: object) -> None:
    free(pointer)


def only_here(function: Callable[..., object]) -> Callable[..., None]:
    """A clean-up that a forked child leaves to its parent, whose files or workers they are."""
    process = os.getpid()

    def clean_up(*arguments: object) -> None:
        if os.getpid() == process:
            function(*arguments)

    return clean_up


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
        _raise_deferred()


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
