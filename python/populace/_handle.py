"""The one way to a pop_sim, which lets one thread in at a time."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ._calls import CData, Owned, call
from ._native import ffi, lib
from .errors import StateError

if TYPE_CHECKING:
    from .tables import Order

_handles: weakref.WeakSet[Handle] = weakref.WeakSet()


class Handle:
    """`with handle as pointer` waits for other threads, and refuses a simulation that has gone."""

    def __init__(self, owned: Owned) -> None:
        self.owned: Owned | None = owned  # until it is closed
        self.pointer = owned.pointer
        self.lock = threading.RLock()
        self.error = ffi.new("pop_error *")
        self.version = 0  # rises with every call that may add or remove rows
        self.orders: dict[int, Order] = {}  # by part; each is good for one version
        self.lent = False  # whether an array may still share a lane's memory
        self.running = False
        self.gone = ""  # why it can no longer be used
        self._on_device = bool(lib.pop_sim_device(self.pointer))
        _handles.add(self)

    def __enter__(self) -> CData:
        try:
            self.lock.acquire()
            if self.gone:
                raise StateError(self.gone)
            return self.pointer
        except BaseException:
            if self._is_inside():  # unless Ctrl-C came while waiting
                self.lock.release()
            raise

    # The lock's own, since Ctrl-C could end a function of ours before it had let go.
    __exit__: Any = property(attrgetter("lock.__exit__"))

    def _is_inside(self) -> bool:
        return self.lock._is_owned()  # type: ignore[attr-defined]

    def ask(self, function: Callable[[CData], int]) -> int:
        """Calls a function that takes the simulation alone."""
        with self as pointer:
            return function(pointer)

    def unshare(self) -> None:
        """Before a write: leaves the arrays that users have kept with the values they had."""
        if self.lent:
            call(lib.pop_sim_unshare, self.pointer)
            self.lent = False

    def changing(self) -> None:
        """Before the model runs."""
        self.version += 1
        self.unshare()

    def expect_idle(self, doing: str) -> None:
        """Refuses what would pull the state from under a run, as a progress function might."""
        if self.running:
            raise StateError(f"a simulation cannot {doing} while it is running")

    def expect_no_call(self, done: str) -> None:
        """Refuses what a run, an edit or a film under way would not survive."""
        if self._is_inside():
            raise StateError(f"a simulation cannot be {done} inside one of its own calls or blocks")

    def close(self) -> None:
        self.expect_no_call("closed")
        with self.lock:
            self.gone = self.gone or "the simulation is closed"
            if self.owned:
                self.owned.free()
            self.owned = None

    def _abandon_if_unusable(self) -> None:
        """In a forked child, which has neither the parent's other threads nor its device."""
        idle = self.lock.acquire(blocking=False)
        if idle:
            self.lock.release()
        if idle and not self._on_device:
            return
        self.lock = threading.RLock()
        self.gone = (
            "this process was forked while the simulation was "
            f"{'on a device' if idle else 'in use by another thread'}; "
            'use multiprocessing\'s "spawn" method'
        )
        if self.owned:
            self.owned.free.detach()


def _after_fork() -> None:
    for handle in _handles:
        handle._abandon_if_unusable()


os.register_at_fork(after_in_child=_after_fork)
