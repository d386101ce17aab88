"""Parameters, which the user of a model sets, and globals, which the model keeps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._calls import whole
from .._native import lib
from ..errors import InputError, ModelError
from ..parameters import present
from ..tables import Array
from ..values import cast_exactly
from ._turn import Declaration

if TYPE_CHECKING:
    from .definition import Definition

_Value = TypeVar("_Value")
_Number = TypeVar("_Number", int, float)

MOST_FLOAT32 = float(np.finfo(np.float32).max)


class Setting(Declaration, Generic[_Value]):
    """A parameter."""

    def __init__(self, kind: int, label: str, live: bool, **fields: Any) -> None:
        self._label = label
        self._fields = {"kind": kind, "reload": not live, **fields}  # of a pop_param_def

    def __get__(self, model: Definition, _owner: object = None) -> _Value:
        if model is None:
            return self
        turn = model._turn
        value = vars(model)[self._name] = present(turn.sim, *turn.layout.parameters[self._name])
        return value


class Int(Setting[int]):
    """A parameter that is a whole number. Without `live` it is fixed once a run is built."""

    def __init__(
        self,
        default: int,
        min: int = 0,
        max: int = 2**31 - 1,
        label: str = "",
        *,
        live: bool = True,
    ) -> None:
        super().__init__(lib.POP_INT, label, live, initial=default, min=min, max=max)


class Real(Setting[float]):
    """A parameter that is a 32-bit float. `live` is as for Int, and `step` is a slider's."""

    def __init__(
        self,
        default: float,
        min: float = 0,
        max: float = MOST_FLOAT32,
        label: str = "",
        *,
        live: bool = True,
        step: float = 0,
    ) -> None:
        super().__init__(lib.POP_REAL, label, live, initial=default, min=min, max=max, step=step)


class Chance(Real):
    """A Real from 0 to 1, which is shown as a percentage."""

    def __init__(
        self, default: float, label: str = "", *, live: bool = True, step: float = 0
    ) -> None:
        super().__init__(default, 0, 1, label, live=live, step=step)
        self._fields["percent"] = True


class Bool(Setting[bool]):
    """A parameter that is True or False."""

    def __init__(self, default: bool, label: str = "", *, live: bool = True) -> None:
        super().__init__(lib.POP_BOOL, label, live, initial=default, max=1)


class Choice(Setting[str]):
    """A parameter that is one of some words. The first is the default."""

    def __init__(self, *choices: str, label: str = "", live: bool = True) -> None:
        count = len(choices)
        super().__init__(
            lib.POP_CHOICE, label, live, choices=choices, choice_count=count, max=count - 1
        )


class Matrix(Setting[Array]):
    """A parameter that is a table of numbers, such as contacts between age groups."""

    def __init__(
        self,
        default: Sequence[Sequence[float]] | Array,
        min: float = 0,
        max: float = MOST_FLOAT32,
        label: str = "",
        *,
        live: bool = True,
    ) -> None:
        cells = np.atleast_2d(np.asarray(default, float))
        rows, columns = cells.shape
        super().__init__(
            lib.POP_TABLE,
            label,
            live,
            min=min,
            max=max,
            rows=rows,
            columns=columns,
            cells=cells.ravel().tolist(),
            cell_count=cells.size,
        )


class Kept(Declaration):
    def __init__(self, kind: type, length: int) -> None:
        if kind not in (int, float):
            raise InputError(f"a global is an int or a float, not {kind!r}")
        self._dtype = np.dtype(np.int64 if kind is int else np.float64)
        self._length = whole("a global's length", length, 32, least=1)

    def _read(self, model: Definition) -> Array:
        turn = model._turn
        if self._name not in turn.lent_globals:
            values = np.frombuffer(turn.global_bytes(self._name, self._length), self._dtype).copy()
            values.flags.writeable = not turn.observing
            turn.lent_globals[self._name] = values
        return turn.lent_globals[self._name]

    def __set__(self, model: Definition, value: ArrayLike) -> None:
        if model._turn.observing:
            raise ModelError(f"{self._name} cannot be set: observing must not change the run")
        turn = model._turn
        if value is self._read(model):
            return
        values = np.empty(self._length, self._dtype)
        values[:] = cast_exactly(self._name, value, self._dtype)
        turn.losses.withdraw(turn.lent_globals, self._name)  # which keeps its values, for a swap
        turn.lent_globals[self._name] = values


class Global(Kept, Generic[_Number]):
    """An `int` or a `float` that the model keeps from tick to tick. It starts at 0."""

    def __init__(self, kind: type[_Number]) -> None:
        super().__init__(kind, 1)

    def __get__(self, model: Definition, _owner: object = None) -> _Number:
        return self if model is None else self._read(model).item()


class Globals(Kept):
    """As Global, but an array of fixed length."""

    def __get__(self, model: Definition, _owner: object = None) -> Array:
        return self if model is None else self._read(model)
