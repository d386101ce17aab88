"""The class that a model derives from, and the marks on its methods."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from .._calls import whole
from .._native import lib
from ..errors import InputError, ModelError
from ._turn import Turn
from .draws import Draws
from .values import Kept, Setting

_Method = TypeVar("_Method", bound=Callable[..., Any])


class Definition:
    """A model. Its attributes declare parameters, tables and globals; its methods are the rules.

    Give the class itself to Simulation, run, check, sweep or app. Its name makes the model's id and
    its docstring the description. All that lasts from one call to the next must be declared.
    """

    title: ClassVar[str] = ""
    """What the app shows. By default it is made from the class's name."""
    _turn: Turn

    def __init__(self, *_: object, **__: object) -> None:
        raise InputError(f"use the class itself: populace.Simulation({type(self).__name__}, ...)")

    def init(self) -> None:
        """Builds tick 0."""

    def step(self) -> None:
        """One tick. Every model has its own."""

    def view(self) -> None:
        """Sets the lanes that were declared with `view`, before they are drawn or read."""

    @property
    def tick(self) -> int:
        """The ticks completed, so 0 in the first step."""
        return self._turn.call(lib.pop_tick)

    def draws(self, count: int) -> Draws:
        """Random arrays of this length, for what is no row of a table."""
        return Draws(self._turn, "", whole("count", count, 31))

    def __setattr__(self, name: str, value: object) -> None:
        declared = getattr(type(self), name, None)
        if isinstance(declared, Setting):
            raise ModelError(f"{name} is a parameter, which a model only reads")
        if not isinstance(declared, Kept):
            raise ModelError(
                f"self.{name} would be lost to copies and checkpoints; declare it, as in "
                f"{name} = Global(float), or use a local variable"
            )
        object.__setattr__(self, name, value)


@dataclass(frozen=True)
class Histogram:
    """A statistic that is a count for each of `bins` equal parts of `low` to `high`.

    The method returns the counts, as np.histogram gives them. `label` is what the app shows.
    """

    bins: int
    low: float
    high: float
    label: str = ""


@dataclass(frozen=True)
class Vector:
    """A statistic that is an x and a y. `label` is what the app shows."""

    label: str = ""


Statistic = str | Histogram | Vector


def stats(*names: str, **described: Statistic) -> Callable[[_Method], _Method]:
    """Marks a method that returns these statistics, in order or in a dict. None means missing.

    A keyword gives one a label or a kind. The method may change only lanes with `view`.
    """
    if not all(isinstance(name, str) for name in names) or not (names or described):
        raise InputError('name the statistics, as in @stats("susceptible", "infected")')

    def mark(method: _Method) -> _Method:
        vars(method)["stats"] = [*((name, "") for name in names), *described.items()]
        return method

    return mark


def action(method: _Method) -> _Method:
    """Marks a method as a one-off change between ticks. Its docstring's first line is its label."""
    vars(method)["is_action"] = True
    return method
