"""Finds the writes that would otherwise be lost without a word."""

from __future__ import annotations

import copy
import weakref
from collections import deque
from typing import Any

import numpy as np

from ..errors import ModelError
from ..tables import Array
from ._stale import owner_of

CONTAINERS = (np.ndarray, list, dict, set, deque)


class Losses:
    """Lasts for one call of a hook."""

    def __init__(self) -> None:
        self._arrays: list[tuple[str, Array, bytes]] = []
        self._copies: list[tuple[str, object, object]] = []

    def withdraw(self, lent: dict[str, Array], name: str) -> None:
        """Read-only is not enough: earlier slices stay writable, and ufunc.at ignores the flag."""
        lent[name].flags.writeable = False
        held = weakref.ref(owner_of(lent.pop(name)))
        if (values := held()) is not None:
            self._arrays.append((name, values, values.tobytes()))

    def stand_in(self, name: str, constant: Any) -> Any:
        """For a class's attribute, which all runs share and no checkpoint holds."""
        if isinstance(constant, np.ndarray):
            view = constant.view()
            view.flags.writeable = False
            return view
        if not isinstance(constant, CONTAINERS):
            return constant
        self._copies.append((name, constant, own := copy.copy(constant)))
        return own

    def refuse(self) -> None:
        for name, values, before in self._arrays:
            if values.tobytes() != before:
                raise ModelError(
                    f"a write to an earlier array of {name}, or to a slice of it, would be lost; "
                    "after a birth, a death or an assignment, ask for the array again"
                )
        for name, constant, own in self._copies:
            if own != constant:
                raise ModelError(
                    f"a change to self.{name} would be lost to copies and checkpoints; keep what "
                    "lasts in a lane or in Globals, and record a series with @stats"
                )
