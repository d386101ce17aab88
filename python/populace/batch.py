"""A table of parameters in, and a table of measures out: the model as other libraries want it."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._calls import call
from ._crew import Crew, Machine, Study, make_spec
from ._interrupts import Background
from ._native import ffi, lib
from .errors import InputError
from .files import Folder
from .model import Model, ModelLike, as_model
from .scenario import Scenario
from .tables import Array

if TYPE_CHECKING:
    import pandas as pd


class Batch:
    """Runs any points that it is called with, on workers that last from one call to the next.

    `factors` are parameters, or action.NAME for the tick of an action. The keywords are those of
    `sweep`, such as measures, steps, reps, seed and fixed parameters. Every point gets the same
    seeds, so the result depends on the point alone.
    """

    factors: list[str]
    """The order of a point's values."""
    measures: list[str]
    """The columns of a result."""

    def __init__(
        self,
        model: ModelLike,
        factors: Sequence[str],
        /,
        *,
        cores: int = 0,
        workers: int = 0,
        device: str = "cpu",
        **keywords: Any,
    ) -> None:
        model, folder = as_model(model), Folder()
        self.factors = [factors] if isinstance(factors, str) else list(factors)
        self._arguments = (model, self.factors, Machine(cores, workers, device), keywords)
        levels = {id: [_any_level(model, id)] for id in self.factors}
        self._study = Study(model, make_spec(model, {**keywords, "vary": levels}, folder), folder)
        self.measures = self._study.measures
        self._crews: dict[int, tuple[Background, list[Crew]]] = {}  # by process

    def __call__(self, points: Any) -> pd.DataFrame:
        """A row for each point, with each measure's mean over the replicates.

        `points` is a frame or a dictionary with a column for each factor, or an array with the
        factors in order. A flat array, or a dictionary of single values, is one point.
        """
        import pandas as pd

        table = self._as_table(points)
        means = self._run(table).mean(axis=1)
        return pd.DataFrame(means, index=table.index, columns=self.measures)

    def runs(self, points: Any) -> pd.DataFrame:
        """As a call, but with a row for each point and replicate."""
        import pandas as pd

        table = self._as_table(points)
        levels = [table.index.to_flat_index(), pd.RangeIndex(self._study.replicates)]
        index = pd.MultiIndex.from_product(levels, names=["point", "replicate"])
        values = self._run(table).reshape(len(index), len(self.measures))
        return pd.DataFrame(values, index=index, columns=self.measures)

    def close(self) -> None:
        """Ends the workers. A later call starts new ones."""
        if started := self._crews.pop(os.getpid(), None):
            started[0].close(started[1].clear)

    def _as_table(self, points: Any) -> pd.DataFrame:
        import pandas as pd

        if isinstance(points, pd.Series):
            points = points.to_dict()
        if isinstance(points, Mapping):
            one = all(np.ndim(value) == 0 for value in points.values())
            points = pd.DataFrame([points] if one else dict(points))
        if isinstance(points, pd.DataFrame):
            if sorted(map(str, points.columns)) != sorted(self.factors):
                raise InputError(f"the columns must be {self.factors}, not {list(points.columns)}")
            return points
        rows = np.atleast_2d(np.asarray(points, object))
        if rows.shape[1:] != (len(self.factors),):
            raise InputError(f"each point needs {len(self.factors)} values, not {rows.shape[1:]}")
        return pd.DataFrame(rows, columns=self.factors)

    def _run(self, table: pd.DataFrame) -> Array:
        study = self._study
        values = np.empty((len(table), len(study.factors)))
        for column, id in enumerate(study.factors):
            values[:, column] = [_as_number(study.model, id, value) for value in table[id].tolist()]
            if id in study.model.params and len(table):
                _check_extremes(study.model, id, values[:, column])
        measures = np.empty((len(table), study.replicates, len(study.measures)))
        arrays = {"values": values, "measures": measures}
        pointers = {name: ffi.from_buffer("double[]", array) for name, array in arrays.items()}
        counts = {"point_count": len(table), "replicates": study.replicates}
        background, crews = self._crews.setdefault(os.getpid(), (Background(), []))

        def evaluate() -> None:
            # Made here, so that the arrays outlive a caller whom a second Ctrl-C has sent away.
            evaluation = ffi.new("pop_evaluation *", {**pointers, **counts})
            if not crews:
                crews.append(Crew(study, self._arguments[2], background.stop))
            call(lib.pop_crew_evaluate, crews[0].pointer, evaluation)

        background.run(evaluate)
        return measures

    def __enter__(self) -> Batch:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, self._arguments


def _rebuild(model: Model, factors: list[str], machine: Machine, keywords: dict[str, Any]) -> Batch:
    return Batch(model, factors, **vars(machine), **keywords)


def _any_level(model: Model, id: str) -> object:
    """A study wants levels for each factor, though a batch runs none of them."""
    if id in model.params and model.params[id].shape:
        raise InputError(f"{id} is a table, which a batch cannot vary; use a sweep")
    return model.params[id].default if id in model.params else 0


def _as_number(model: Model, id: str, value: Any) -> float:
    choices = [label.lower() for label in model.params[id].choices] if id in model.params else []
    if isinstance(value, str) and value.lower() in choices:
        return choices.index(value.lower())
    if value == "never" and id not in model.params:
        return math.inf
    try:
        return float(value)
    except (TypeError, ValueError):
        raise InputError(f"{id} cannot be {value!r}") from None


def _check_extremes(model: Model, id: str, values: Array) -> None:
    """Has the engine refuse a wrong value now, and not after all the runs before it."""
    fractions = np.modf(np.abs(values))[0]
    for value in {values.min(), values.max(), values[fractions.argmax()]}:
        choices = model.params[id].choices
        is_choice = value in range(len(choices))
        Scenario(model, {"set": {id: choices[int(value)] if is_choice else value}})


def evaluate(model: ModelLike, points: Any, /, **keywords: Any) -> pd.DataFrame:
    """One call of a Batch, whose factors are the columns of a frame or a dictionary."""
    if not hasattr(points, "keys"):
        raise InputError("give a frame or a dictionary, which names the factors, or use a Batch")
    with Batch(model, list(points.keys()), **keywords) as batch:
        return batch(points)
