"""From the engine's call of a hook to a model's methods."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._calls import CData
from .._interrupts import defer
from .._native import ffi, lib
from ..errors import ModelError
from ._turn import Layout, Turn
from .definition import Definition, Histogram, Statistic, Vector
from .graph import Graph

_PACKAGE = str(Path(__file__).parents[1])
_MOST_FRAMES = 8


@dataclass
class Hook:
    definition: type[Definition]
    layout: Layout
    kind: int
    methods: Sequence[Callable[[Any], Any]]

    def run(self, sim: CData, given: CData) -> None:
        turn = Turn(self.layout, self.kind, sim, given, Hook.run.__code__)
        model = object.__new__(self.definition)
        vars(model)["_turn"] = turn
        try:
            turn.guard_constants(model)
            if turn.building:
                _direct_graphs(turn)
            results = [method(model) for method in self.methods]
            if self.kind == lib.POP_STATS_PART:
                columns = [
                    c for m, r in zip(self.methods, results, strict=True) for c in _columns(m, r)
                ]
                given.columns[0 : len(columns)] = columns
            turn.store()
        finally:
            turn.end()


def _direct_graphs(turn: Turn) -> None:
    for name, table in turn.layout.tables.items():
        if isinstance(table, Graph) and table._directed:
            turn.call(lib.pop_graph_set_directed, [turn.layout.parts[name]], True)


def _columns(method: Callable[..., Any], result: Any) -> list[float]:
    declared: list[tuple[str, Statistic]] = vars(method)["stats"]
    names = [name for name, _ in declared]
    if isinstance(result, Mapping):
        values = [result[name] for name in names] if set(result) == set(names) else []
    else:
        values = [result] if len(names) == 1 else list(result) if np.iterable(result) else []
    if len(values) != len(names):
        raise ModelError(f"{method.__name__} must return {', '.join(names)}")
    columns: list[float] = []
    for (name, kind), value in zip(declared, values, strict=True):
        size = kind.bins if isinstance(kind, Histogram) else 2 if isinstance(kind, Vector) else 1
        numbers = np.asarray(value, float).ravel().tolist()
        if len(numbers) != size:
            raise ModelError(f"the statistic {name} has {len(numbers)} values, and needs {size}")
        columns += [*numbers, 0] if isinstance(kind, Vector) else numbers
    return columns


def user_frames(exception: BaseException) -> str:
    """The traceback without the package's own lines."""
    frames = traceback.extract_tb(exception.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
    return "".join(traceback.format_list(own[-_MOST_FRAMES:])).rstrip()


def summary(exception: BaseException) -> str:
    return "".join(traceback.format_exception_only(exception)).rstrip()


def _explained(exception: BaseException) -> BaseException:
    """NumPy does not say why an array is read-only."""
    if type(exception) is not ValueError or "read-only" not in str(exception):
        return exception
    return ModelError(
        f"{exception}. A lane's array is read-only after a birth, a death or an assignment to the "
        "lane, so ask the table for it again. Statistics and view may change only lanes with view, "
        "and only the engine changes source, target and count. A Matrix or an array in the class "
        "never changes; use Globals"
    ).with_traceback(exception.__traceback__)


def _call_hook(sim: CData, given: CData) -> int:
    try:
        ffi.from_handle(given.context).run(sim, given)
    except BaseException as caught:
        exception = _explained(caught)
        # A caller in Python gets the exception, and a worker or a command its text.
        texts = (text(exception).encode(errors="replace") for text in (summary, user_frames))
        lib.python_fail(sim, *texts)
        defer(None, exception, exception.__traceback__)
    return lib.POP_OK


ffi.def_extern("python_hook", error=lib.POP_EMODEL, onerror=defer)(_call_hook)
