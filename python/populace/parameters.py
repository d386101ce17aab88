"""Parameters: their descriptions, and their values on the way to and from the engine."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._calls import CData, call, decode, encode, find
from ._native import ffi, lib

if TYPE_CHECKING:
    from ._handle import Handle
    from .model import Model

_KINDS = {
    lib.POP_INT: "int",
    lib.POP_REAL: "real",
    lib.POP_BOOL: "bool",
    lib.POP_CHOICE: "choice",
    lib.POP_TABLE: "table",
}


def as_text(value: Any) -> str:
    """A value as the command line has it. The engine judges it."""
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, str) or np.ndim(value) == 0:
        return str(value)
    return ",".join(map(as_text, np.ravel(value)))


@dataclass(frozen=True)
class Parameter:
    """One of a model's parameters, with its `id`, `label` and `default`.

    `kind` is int, real, bool, choice or table. Numbers lie from `min` to `max`, a choice is one of
    `choices`, and a table has a `shape`.
    """

    id: str
    label: str
    kind: str
    default: Any
    min: float
    max: float
    choices: tuple[str, ...]
    shape: tuple[int, ...]
    live: bool
    """Whether it may change during a run."""

    def __str__(self) -> str:
        allowed = {
            "bool": "True or False",
            "choice": " or ".join(map(repr, self.choices)),
            "table": f"a table of shape {self.shape}, from {self.min:.10g} to {self.max:.10g}",
        }.get(self.kind, f"{self.min:.10g} to {self.max:.10g}")
        default = self.default.tolist() if self.shape else self.default
        fixed = "" if self.live else "; fixed once built"
        return f"{self.id} = {default!r}\n    {self.label}: {allowed}{fixed}"


def _as_value(kind: str, choices: Sequence[str], shape: tuple[int, ...], cells: list[float]) -> Any:
    if kind == "choice":
        return choices[int(cells[0])]
    if kind in ("int", "bool"):
        return int(cells[0]) if kind == "int" else bool(cells[0])
    # The engine holds floats, and 0.1 should not come back as 0.10000000149.
    reals = [float(str(np.float32(cell))) for cell in cells]
    if not shape:
        return reals[0]
    table = np.resize(reals, shape)
    table.flags.writeable = False
    return table


def describe(definition: CData) -> Parameter:
    kind = _KINDS[definition.kind]
    choices = tuple(decode(definition.choices[i]) for i in range(definition.choice_count))
    shape = (definition.rows, definition.columns) if kind == "table" else ()
    cells = list(definition.cells[0 : definition.cell_count]) if shape else [definition.initial]
    return Parameter(
        id=decode(definition.id),
        label=decode(definition.label),
        kind=kind,
        default=_as_value(kind, choices, shape, cells),
        min=definition.min,
        max=definition.max,
        choices=choices,
        shape=shape,
        live=not definition.reload,
    )


def present(pointer: CData, index: int, parameter: Parameter) -> Any:
    """A parameter's value in a pop_sim."""
    cells = [lib.pop_sim_param(pointer, index, cell) for cell in range(math.prod(parameter.shape))]
    return _as_value(parameter.kind, parameter.choices, parameter.shape, cells)


class Parameters(Mapping[str, Any]):
    """A simulation's present parameters, as items or attributes. Assign to change a live one."""

    _model: Model
    _handle: Handle

    def __init__(self, model: Model, handle: Handle) -> None:
        vars(self).update(_model=model, _handle=handle)

    def __getitem__(self, id: str) -> Any:
        model = self._model
        index = find(ffi.new("uint32_t *"), lib.pop_model_find_param, model._pointer, encode(id))
        with self._handle as pointer:
            return present(pointer, index, model.params[id])

    def __setitem__(self, id: str, value: object) -> None:
        with self._handle as pointer:
            self._handle.unshare()
            call(lib.pop_sim_set, pointer, encode(id), encode(self._model._text(id, value)))

    def __getattr__(self, id: str) -> Any:
        if id.startswith("_"):
            raise AttributeError(id)
        return self[id]

    __setattr__ = __setitem__

    def __iter__(self) -> Iterator[str]:
        return iter(self._model.params)

    def __len__(self) -> int:
        return len(self._model.params)

    def __dir__(self) -> list[str]:
        return list(self)

    _ipython_key_completions_ = __dir__

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a dictionary of the present values."""
        return dict, (dict(self),)

    def __repr__(self) -> str:
        return repr(dict(self))
