"""What a table has for each of its rows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._native import lib
from ..errors import InputError
from ..tables import DTYPES, NONE, Array
from ._turn import Declaration, unknown

if TYPE_CHECKING:
    from .rows import Rows

_TYPES = {dtype: number for number, dtype in DTYPES.items() if number != lib.POP_F64}
_TYPES[np.dtype(float)] = lib.POP_F32


class States:
    """Names for the numbers 0, 1 and so on, with the colours that they are drawn in.

    Health = States(WELL="#007AF5", SICK="#E43748"), and then Health.SICK is 1.
    """

    def __init__(self, **colors: str) -> None:
        self._colors = colors
        vars(self).update({name: number for number, name in enumerate(colors)})

    def __getattr__(self, name: str) -> int:
        if name.startswith("_"):
            raise AttributeError(name)
        raise unknown("this set of states", "state", name, self._colors)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self._colors)


class Lane(Declaration):
    """Holds States, `bool`, `int` (64 bits), `float` (32 bits) or a narrower NumPy integer.

    The model sees whole numbers as int64, so that one which does not fit is an error and never
    wraps around. A lane with `view` is only for drawing, and a step must not depend on it.
    """

    _place = ""

    def __init__(self, kind: States | DTypeLike, initial: float = 0, *, view: bool = False) -> None:
        self._states = kind if isinstance(kind, States) else None
        dtype = np.dtype(np.uint8 if isinstance(kind, States) else kind)
        self._form: int = (
            lib.POP_U8 if dtype.kind == "b" else lib.POP_F32 if dtype.kind == "f" else lib.POP_I64
        )
        if dtype.kind != "b" and dtype not in _TYPES:
            raise InputError(f"a lane cannot hold {dtype}; use States, int, float or bool")
        self._type: int = _TYPES.get(dtype, lib.POP_U8)
        self._kind: int = lib.POP_VIEW if view else lib.POP_PLAIN
        self._initial = initial

    def __get__(self, table: Rows, _owner: object = None) -> Array:
        return self if table is None else table._read(self._name)

    def __set__(self, table: Rows, values: ArrayLike) -> None:
        table._write(self._name, values)


class Place(Lane):
    """A cell of the named grid or an agent of the named population, as an index into its lanes.

    It starts as NONE, and becomes NONE when that agent dies.
    """

    def __init__(self, table: str) -> None:
        super().__init__(np.uint32, NONE)
        self._place = table


def engines_own(kind: DTypeLike) -> Lane:
    """A lane that a model only reads."""
    lane = Lane(kind)
    lane._kind = lib.POP_END
    return lane


FORMS: dict[int, np.dtype[Any]] = {
    lib.POP_U8: np.dtype(bool),
    lib.POP_I64: np.dtype(np.int64),
    lib.POP_F32: np.dtype(np.float32),
}
"""The arrays of bulk.h."""

WORKING = {
    "_mask": Lane(bool, view=True),
    "_other_mask": Lane(bool, view=True),
    "_whole": Lane(np.uint32, view=True),
    "_other_whole": Lane(np.uint32, view=True),
    "_real": Lane(float, view=True),
    "_other_real": Lane(float, view=True),
    "_count": Lane(int, view=True),
}
"""Hidden lanes, through which arrays go to the engine's primitives and come back."""
