"""Refuses a mask or an index that a model has kept while rows were removed.

Such an array would address other rows than it was made for. NumPy does not say how old an array
is, so a removal notes those that the model's methods hold in their variables. From then on the
table gives out arrays that look at what they are used with. A hook that removes nothing pays
nothing.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..errors import ModelError
from ..tables import Array

# A longer list is data, and no bundle of arrays.
_MOST_ITEMS = 64
# They pair their arguments' rows, as a ufunc does.
_ROW_BY_ROW = {np.where, np.select, np.copyto, np.putmask, np.bincount}


class Stale:
    """The arrays that were held when a table last lost rows. Keeping them keeps their ids."""

    def __init__(self, table: str, held: dict[int, Array]) -> None:
        self._table, self._held = table, held

    def refuse(self, value: object) -> None:
        if isinstance(value, tuple):
            for part in value:
                self.refuse(part)
        elif isinstance(value, np.ndarray) and id(owner_of(value)) in self._held:
            raise ModelError(
                f"this array was made before {self._table} lost rows, and would now address "
                "others; after a birth or a death, work it out again, or keep ids or a Place lane"
            )


def owner_of(array: Array) -> Array:
    """The array that holds its memory, and so lasts as long as any view of it."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def held_arrays(outermost: CodeType) -> dict[int, Array]:
    """Those in the variables of every call between `outermost` and this one, by their ids."""
    held: dict[int, Array] = {}
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code is not outermost:
        owners = map(owner_of, _arrays_in(frame.f_locals.values(), depth=2))
        held.update((id(owner), owner) for owner in owners)
        frame = frame.f_back
    return held


def _arrays_in(values: Iterable[object], depth: int) -> Iterator[Array]:
    for value in values:
        if isinstance(value, np.ndarray):
            if value.ndim:
                yield value
        elif depth and isinstance(value, (tuple, list, dict)) and len(value) <= _MOST_ITEMS:
            yield from _arrays_in(value.values() if isinstance(value, dict) else value, depth - 1)


class Watched(np.ndarray[Any, Any]):
    """A value for each row, of a table that has lost rows or as indices into one that has."""

    rows: Stale | None = None
    targets: Stale | None = None

    def __getitem__(self, key: Any) -> Any:
        if self.rows:
            self.rows.refuse(key)
        return np.asarray(self)[key]

    def __setitem__(self, key: Any, values: Any) -> None:
        if self.rows:
            self.rows.refuse(key)
        if isinstance(key, slice) or key is Ellipsis:
            self._refuse_beside([self, values])
        if self.targets:
            self.targets.refuse(values)
        np.asarray(self)[key] = values

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        row_by_row = method == "__call__" and not ufunc.signature
        if self.rows and method == "at" and inputs[0] is self:
            self.rows.refuse(inputs[1])
        if row_by_row:
            self._refuse_beside([*inputs, options.get("where")])
        out = options.get("out")
        plain = {name: _plain(value) for name, value in options.items()}
        result = getattr(ufunc, method)(*map(_plain, inputs), **plain)
        if out and len(out) == 1:
            return out[0]
        if row_by_row and getattr(result, "shape", None) == self.shape:
            return watched(result, self.rows)
        return result

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if func in _ROW_BY_ROW:
            self._refuse_beside(_arrays_in([*args, *kwargs.values()], depth=1))
        return super().__array_function__(func, types, args, kwargs)

    def _refuse_beside(self, given: Iterable[object]) -> None:
        alike = tuple(value for value in given if getattr(value, "shape", None) == self.shape)
        for value in alike:
            if isinstance(value, Watched) and value.rows and self.size > 1:
                value.rows.refuse(alike)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce__(self) -> Any:
        return np.asarray(self).__reduce__()


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return np.asarray(value) if isinstance(value, Watched) else value


def watched(values: Array, rows: Stale | None, targets: Stale | None = None) -> Array:
    if not (rows or targets) or type(values) is not np.ndarray:  # such as a masked array
        return values
    result = values.view(Watched)
    result.rows, result.targets = rows, targets
    return result
