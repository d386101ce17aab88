"""Edges between the agents of one population."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .._calls import CData, whole
from .._native import ffi, lib
from ..errors import InputError
from ..tables import Array
from ._turn import wholes
from .lanes import engines_own
from .rows import Rows, indices


class Graph(Rows):
    """Edges between the agents of the named population. Its lanes have a value for each edge, and
    `source` and `target` are indices of agents.

    If the user gives a network, init's calls that would make edges do nothing.
    """

    _kind = lib.POP_GRAPH_PART

    source = engines_own(np.uint32)
    target = engines_own(np.uint32)

    def __init__(self, population: str, *, directed: bool = False) -> None:
        self._population = population
        self._directed = directed

    def count_neighbors(self, where: ArrayLike) -> Array:
        """For each agent, how many edges reach it from those in the mask."""
        nodes = self._nodes
        mask, counts = nodes._pass("_mask", where), nodes._handles["_whole"]
        self._turn.call(lib.pop_count_neighbors, [self._part], mask, 1, counts)
        return nodes._result("_whole")

    def sum_neighbors(self, amounts: ArrayLike, weights: str | None = None) -> Array:
        """For each agent, the sum of its neighbours' amounts, each times the edge's `weights`."""
        sums = self._nodes._handles["_other_real"]
        self._turn.call(lib.pop_sum_neighbors, self._doses(amounts, weights), sums)
        return self._nodes._result("_other_real")

    def pick_sources(
        self, name: str, amounts: ArrayLike, where: ArrayLike = True, weights: str | None = None
    ) -> Array:
        """For each agent in the mask, a neighbour in proportion to its term there, or NONE."""
        nodes, stream = self._nodes, self._turn.stream(self._name, name)
        askers, sources = nodes._pass("_mask", where), nodes._pass("_whole", lib.POP_NONE)
        self._turn.call(
            lib.pop_pick_sources, self._doses(amounts, weights), askers, 1, sources, stream
        )
        return nodes._indices(nodes._result("_whole"))

    def random_neighbor(self, name: str, agents: Rows, nodes: ArrayLike) -> Array:
        """For each of the agents, where a uniform edge from its node leads. With none, it stays."""
        self._turn.refuse_stale(self._population, nodes)
        order = self._nodes._order
        starts = order.positions_of(indices(nodes))
        ends = agents.draw._draw(name, np.int64, lib.POP_LAW_OUT_NEIGHBOR, starts, space=self._part)
        return order.indices_of(ends)

    def degrees(self) -> Array:
        """For each agent, how many edges it has."""
        degrees = np.empty(len(self._nodes), np.int64)
        self._turn.call(lib.pop_graph_degrees, [self._part], wholes(degrees))
        return self._nodes._from_engine(degrees)

    def find(self, sources: ArrayLike, targets: ArrayLike) -> Array:
        """For each pair of agents, an edge from the one to the other, or NONE."""
        ends = self._ends(sources, targets)
        edges = np.empty(len(ends[0]), np.int64)
        self._turn.call(lib.pop_graph_find_edges, [self._part], *ends, len(edges), wholes(edges))
        return edges

    def add(self, sources: ArrayLike, targets: ArrayLike, /, **lanes: ArrayLike) -> Array:
        """Adds an edge for each pair, even one that is joined already. Returns their indices."""
        if self._turn.building and lib.pop_graph_given(self._turn.sim, [self._part]):
            return np.arange(0)
        ends, first = self._ends(sources, targets), len(self)
        kept = self._starting_values(lanes, len(ends[0]))
        self._turn.before_rows_change(self._name)
        self._turn.call(lib.pop_graph_add_edges, [self._part], *ends, len(ends[0]))
        return self._start_rows(np.arange(first, len(self)), kept)

    def remove(self, where: ArrayLike) -> None:
        """Removes the edges in the mask, which changes the indices of others."""
        self._rearrange(
            lib.pop_graph_remove_edges, ffi.from_buffer("uint8_t[]", self._mask_of(where))
        )

    def make_random(self, edges: int) -> None:
        """Replaces the edges with G(n, m)."""
        self._rearrange(lib.pop_graph_random, whole("edges", edges))

    def make_random_pairs(self, chance: float) -> None:
        """Replaces the edges with G(n, p)."""
        self._rearrange(lib.pop_graph_random_pairs, chance)

    def make_small_world(self, per_side: int, rewire_chance: float) -> None:
        """Replaces the edges with Watts and Strogatz's ring."""
        self._rearrange(lib.pop_graph_small_world, whole("per_side", per_side, 32), rewire_chance)

    def make_preferential(self, per_node: int) -> None:
        """Replaces the edges with Barabasi and Albert's graph."""
        self._rearrange(lib.pop_graph_preferential, whole("per_node", per_node, 32))

    def make_geometric(self, x: ArrayLike, y: ArrayLike, radius: float) -> None:
        """Replaces the edges with those between agents at most `radius` apart."""
        places = self._nodes._pass("_real", x), self._nodes._pass("_other_real", y)
        self._rearrange(lib.pop_graph_geometric, *places, radius)

    @property
    def _nodes(self) -> Rows:
        return self._turn.table(self._population)

    def _indexed_by(self, name: str) -> Rows | None:
        return self._nodes if name in ("source", "target") else super()._indexed_by(name)

    def _loses_rows_with(self, table: str) -> bool:
        return table in (self._name, self._population)

    def _rearrange(self, function: Callable[..., None], *arguments: object) -> None:
        self._turn.before_rows_change(self._name)
        self._turn.call(function, [self._part], *arguments)
        self._turn.after_removal(self._name)

    def _ends(self, *given: ArrayLike) -> list[CData]:
        ends = np.broadcast_arrays(*(np.atleast_1d(self._nodes._slots(end)) for end in given))
        if ends[0].ndim != 1:
            raise InputError(f"sources and targets are lists, not of shape {ends[0].shape}")
        return [wholes(end.copy()) for end in ends]

    def _doses(self, amounts: ArrayLike, weights: str | None) -> CData:
        doses = lib.pop_from_amounts([self._part], self._nodes._pass("_real", amounts))
        return doses if weights is None else lib.pop_weighted_by(doses, self._store(weights))
