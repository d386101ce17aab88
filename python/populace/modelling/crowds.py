"""Agents that share a place: a cell, a node, a household."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._calls import CData
from .._native import ffi, lib
from ..errors import InputError, ModelError
from ..tables import NONE, Array
from ._turn import wholes
from .rows import Rows


class Matches(NamedTuple):
    """What Crowd.claim gives: the indices of `claimants` and of their `members`, pair by pair."""

    claimants: Array
    members: Array


class Occupants(NamedTuple):
    """Those at place p are `agents` from `starts`[p] up to, and without, `starts`[p + 1]."""

    starts: Array
    agents: Array


class Crowd:
    """Agents at their places, from Population.at. Each method looks at where they stand by then."""

    def __init__(self, agents: Rows, place: str, where: ArrayLike | None) -> None:
        if not agents._lane(place)._place:
            raise InputError(f"{agents._name}.{place} must be declared as a Place")
        self._agents, self._place, self._where = agents, place, where
        self._turn = agents._turn
        self._since = self._turn.stale.get(agents._name)
        self._places = self._turn.table(agents._lane(place)._place)

    def per_place(self) -> Array:
        """How many of the crowd stand at each place."""
        self._turn.call(lib.pop_count_per_place, self._describe(), self._places._handles["_whole"])
        return self._places._result("_whole")

    def count_mates(self) -> Array:
        """For every agent of the population, how many others of the crowd share its place."""
        agents = self._agents
        place, counts = agents._handles[self._place], agents._handles["_whole"]
        self._turn.call(lib.pop_count_mates, self._describe(), place, counts)
        return agents._result("_whole")

    def pick_mates(self, name: str, askers: Crowd | None = None) -> Array:
        """For each asker, a uniform one of the crowd at its place but itself, or NONE.

        By default every agent of the population asks.
        """
        askers = askers or Crowd(self._agents, self._place, None)
        mates = askers._agents._pass("_whole", NONE)
        crowds = self._describe(), askers._describe("_other_mask")
        self._turn.call(lib.pop_pick_mates, *crowds, mates, self._stream(name))
        return self._agents._indices(askers._agents._result("_whole"))

    def winners(self, name: str) -> Array:
        """A mask with one uniformly chosen member of the crowd at each place."""
        mask = self._agents._handles["_other_mask"]
        self._turn.call(lib.pop_mark_winners, self._describe(), mask, self._stream(name))
        return self._agents._result("_other_mask")

    def claim(self, name: str, members: Crowd) -> Matches:
        """As if each, in a random order, took a random one of the members left at its place."""
        crowds = self._describe(), members._describe("_other_mask")
        results = self._agents._handles["_whole"], members._agents._handles["_other_whole"]
        self._turn.call(lib.pop_claim, *crowds, *results, self._stream(name))
        partners = self._agents._result("_whole")
        served = np.flatnonzero(partners != NONE)
        return Matches(served, members._agents._indices(partners[served]))

    def occupants(self) -> Occupants:
        """The crowd, sorted by place."""
        places = self._places._slots(np.arange(len(self._places)))
        starts, slots = np.empty(len(places) + 1, np.int64), np.empty(len(self._agents), np.int64)
        by_place = self._turn.call(lib.pop_sort_by_place, self._describe())
        lib.python_list_occupants(
            by_place, wholes(places), len(places), wholes(starts), wholes(slots)
        )
        agents = self._agents._indices(slots[: starts[-1]])
        if self._agents._order.differs:  # they must still rise within each place
            agents = agents[np.lexsort((agents, np.repeat(starts[:-1], np.diff(starts))))]
        return Occupants(starts, agents)

    def move_to_empty(self, name: str) -> int:
        """In a random order, each goes to a uniform one of the places that are then empty of its
        population, or stays if there is none. Returns how many moved."""
        agents = self._agents
        movers = self._members("_mask")
        agents._take_back(self._place)
        place, stream = agents._handles[self._place], self._stream(name)
        return self._turn.call(lib.pop_move_to_empty, place, movers, 1, ffi.NULL, 0, stream)

    def _describe(self, working: str = "_mask") -> CData:
        place = self._agents._store(self._place)
        if self._where is None:
            return lib.pop_all_at(place)
        return lib.pop_those_at(place, self._members(working), 1)

    def _members(self, working: str) -> CData:
        agents = self._agents
        if np.asarray(self._where).ndim and self._turn.stale.get(agents._name) is not self._since:
            raise ModelError(
                f"this crowd's mask is from before a death; call {agents._name}.at again"
            )
        return agents._pass(working, True if self._where is None else self._where)

    def _stream(self, name: str) -> CData:
        return self._turn.stream(self._agents._name, name)
