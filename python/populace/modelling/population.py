"""Agents, which are born and die."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from .._calls import whole
from .._native import ffi, lib
from ..errors import InputError
from ..tables import Array
from ._turn import wholes
from .crowds import Crowd
from .rows import Rows


class Individuals(Rows):
    """Agents or cells."""

    def tally(self, lane: str) -> list[int]:
        """How many are in each of the named lane's states."""
        if (states := self._lane(lane)._states) is None:
            raise InputError(f"{self._name}.{lane} does not hold States; use np.bincount")
        handle = self._store(lane)
        return [self._turn.call(lib.pop_count, handle, state) for state in states]

    def choose(self, name: str, count: int, where: ArrayLike = True) -> Array:
        """The indices of `count` distinct rows, uniformly; of all, if there are fewer."""
        rows = np.empty(min(whole("count", count), len(self)), np.uint32)
        found = self._turn.call(
            lib.pop_pick_some_where,
            self._pass("_mask", where),
            1,
            len(rows),
            ffi.from_buffer("uint32_t[]", rows),
            self._turn.stream(self._name, name),
        )
        return self._indices(rows[:found])


class Population(Individuals):
    """Agents. Its lanes have a value for each living agent, in an order that means nothing.

    Within one call of the model, newborns come last and a death closes the gap. With `size`, a
    parameter sets how many it starts with: num_agents or, if several have one, initial_NAME.
    """

    _kind = lib.POP_POPULATION_PART
    _working = ("_mask", "_other_mask", "_whole", "_other_whole", "_real", "_other_real")

    def __init__(self, size: int | None = None) -> None:
        self._size = size

    @property
    def ids(self) -> Array:
        """The agents' ids. They count births, and are never reused."""
        ids = np.empty(len(self), np.int64)
        self._turn.call(lib.pop_living_ids, [self._part], wholes(ids))
        return self._from_engine(ids)

    def at(self, place: str, where: ArrayLike | None = None) -> Crowd:
        """These agents, or those in a mask, at the places in the named Place lane."""
        return Crowd(self, place, where)

    def remove(self, where: ArrayLike) -> None:
        """Those in the mask die, with their edges."""
        dead = self._mask_of(where)
        mask = self._pass("_mask", dead)
        self._turn.before_rows_change(self._name)
        self._turn.call(lib.pop_retire_where, mask, 1)
        self._order.note_deaths(dead)
        self._turn.after_removal(self._name)

    def spawn(self, count: int, /, **lanes: ArrayLike) -> Array:
        """Adds agents, with these values and otherwise initial ones. Returns their indices."""
        count = whole("count", count, 31)
        kept = self._starting_values(lanes, count)
        self._turn.before_rows_change(self._name)
        self._turn.call(lib.pop_spawn_many, [self._part], count)
        return self._welcome(self._last_born(count), kept)

    def breed(
        self, litters: ArrayLike, into: Population | None = None, /, **lanes: ArrayLike
    ) -> Array:
        """Gives each agent a number of children, or one where a mask holds.

        They join `into`, or this population, and copy their parent's lanes except those given here.
        Returns their indices, in the order of their parents.
        """
        into = self if into is None else into
        sizes = np.asarray(litters)
        litter = self._pass("_mask" if sizes.dtype == bool else "_whole", sizes)
        count = int(self._each("litters", sizes, lib.POP_I64).sum()) if lanes else 0
        by_parent = self._order.children_by_parent(sizes)
        kept = into._starting_values(lanes, count)
        for name in self._lent:
            self._store(name)
        self._turn.before_rows_change(into._name)
        born = self._turn.call(lib.pop_spawn_where, litter, [into._part], {"count": 0})
        return into._welcome(into._last_born(born)[by_parent], kept)

    def _last_born(self, count: int) -> Array:
        born = np.empty(count, np.int64)
        self._turn.call(lib.pop_last_born, [self._part], count, wholes(born))
        return born

    def _welcome(self, born: Array, kept: Mapping[str, Array]) -> Array:
        total = len(self)
        self._order.note_births(born, total)
        return self._start_rows(np.arange(total - len(born), total), kept)
