"""Random arrays from the engine's generator."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._native import ffi, lib
from ..errors import InputError
from ..tables import Array
from ._order import Order
from ._turn import Turn


class Draws:
    """Each method takes a name, and then numbers or arrays with a value for each row.

    An agent's value follows from the seed, the tick, the name and who the agent is. So other draws,
    births and deaths do not shift it, and two scenarios stay paired. A name that is used again
    gives fresh values.
    """

    def __init__(self, turn: Turn, owner: str, count: int = 0, part: int | None = None) -> None:
        self._turn, self._owner, self._count, self._part = turn, owner, count, part

    def chance(self, name: str, chance: ArrayLike) -> Array:
        """A mask. A larger chance is True wherever a smaller one is."""
        return self._draw(name, bool, lib.POP_LAW_CHANCE, chance)

    def exposed(self, name: str, beta: ArrayLike, contacts: ArrayLike) -> Array:
        """Whether any of so many contacts transmits, each with the chance `beta`."""
        return self._draw(name, bool, lib.POP_LAW_EXPOSED, beta, contacts)

    def uniform(self, name: str, low: ArrayLike = 0, high: ArrayLike = 1) -> Array:
        """From `low` up to, and without, `high`."""
        return self._draw(name, np.float32, lib.POP_LAW_BETWEEN, low, high)

    def normal(self, name: str, mean: ArrayLike = 0, sd: ArrayLike = 1) -> Array:
        """Normal, with a mean and a standard deviation."""
        return self._draw(name, np.float32, lib.POP_LAW_NORMAL, mean, sd)

    def exponential(self, name: str, *, rate: ArrayLike) -> Array:
        """Waits, whose mean is 1 / rate."""
        return self._draw(name, np.float32, lib.POP_LAW_EXPONENTIAL, rate)

    def gamma(self, name: str, shape: ArrayLike, scale: ArrayLike = 1) -> Array:
        """Gamma, whose mean is shape times scale."""
        return self._draw(name, np.float32, lib.POP_LAW_GAMMA, shape, scale)

    def below(self, name: str, count: ArrayLike) -> Array:
        """Whole numbers from 0 to count - 1, such as indices."""
        self._turn.refuse_stale(self._owner, count)
        return self._draw(name, np.int64, lib.POP_LAW_INTEGER, 0, np.subtract(count, 1.0))

    def poisson(self, name: str, mean: ArrayLike) -> Array:
        """Counts of events, with this mean."""
        return self._draw(name, np.int64, lib.POP_LAW_POISSON, mean)

    def binomial(self, name: str, trials: ArrayLike, chance: ArrayLike) -> Array:
        """The successes in so many independent trials."""
        return self._draw(name, np.int64, lib.POP_LAW_BINOMIAL, trials, chance)

    def weighted(self, name: str, weights: ArrayLike) -> Array:
        """Indices into one list of weights, in proportion to them."""
        shares = np.ascontiguousarray(weights, np.float32)
        if shares.ndim != 1:
            raise InputError(f"the weights must be one list, not of shape {shares.shape}")
        fields = {"weights": ffi.from_buffer("float[]", shares), "weight_count": len(shares)}
        return self._draw(name, np.int64, lib.POP_LAW_WEIGHTED, **fields)

    def _draw(self, name: str, dtype: type, kind: int, *given: ArrayLike, **fields: Any) -> Array:
        turn = self._turn
        count = self._count if self._part is None else turn.call(lib.pop_row_count, self._part)
        order = Order() if self._part is None else turn.table(self._owner)._order
        for field, argument in zip("ab", given, strict=False):
            turn.refuse_stale(self._owner, argument)
            numbers = np.asarray(argument, np.float64, order="C")
            if numbers.ndim == 0:
                fields[field] = {"all": float(numbers)}
            elif numbers.shape == (count,):
                fields[field] = {"each": ffi.from_buffer("double[]", order.rows_to_engine(numbers))}
            else:
                raise InputError(
                    f'"{name}" makes {count} draws, but an argument has shape {numbers.shape}'
                )
        law, values = ffi.new("pop_law *", {"kind": kind, **fields}), np.empty(count, dtype)
        arguments = law, turn.stream(self._owner, name), ffi.from_buffer(values)
        if self._part is None:
            turn.call(lib.pop_draw_many, count, *arguments)
            return values
        turn.call(lib.pop_draw_each, self._part, *arguments)
        return turn.table(self._owner)._from_engine(values)
