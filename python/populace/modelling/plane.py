"""Continuous space, for populations with the float lanes x and y."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._calls import choose, struct_dtype
from .._native import ffi, lib
from ..parameters import present
from ..tables import Array
from ._turn import Declaration, Turn
from .population import Population

if TYPE_CHECKING:
    from .definition import Definition

_EDGES = {"stop": lib.POP_BOUNDED, "wrap": lib.POP_TORUS, "reflect": lib.POP_REFLECTING}
_NEIGHBOR = struct_dtype(
    "pop_neighbor",
    {"from": np.uint32, "slot": np.uint32} | dict.fromkeys(("dx", "dy", "squared"), np.float32),
)


class Pairs(NamedTuple):
    """Pair by pair: the indices `first` and `second`, the shortest way `dx`, `dy` from the one to
    the other, and its length `distance`."""

    first: Array
    second: Array
    dx: Array
    dy: Array
    distance: Array


class Plane(Declaration):
    """Continuous space, for populations with the float lanes x and y. It brings the parameters
    world_width and world_height. `edges` is "stop", "wrap" or "reflect"."""

    _turn: Turn

    def __init__(
        self, width: float, height: float, *, edges: Literal["stop", "wrap", "reflect"] = "stop"
    ) -> None:
        self._size = (width, height)
        self._form = choose("edges", edges, _EDGES)

    def __get__(self, model: Definition | None, _owner: object = None) -> Plane:
        if model is None:
            return self
        bound = copy.copy(self)
        bound._turn = model._turn
        return bound

    @property
    def width(self) -> float:
        """The present world_width."""
        return present(self._turn.sim, *self._turn.layout.parameters["world_width"])

    @property
    def height(self) -> float:
        """The present world_height."""
        return present(self._turn.sim, *self._turn.layout.parameters["world_height"])

    def pairs(self, agents: Population, radius: float, among: Population | None = None) -> Pairs:
        """Every pair within the radius. In one population, each comes once, lower index first."""
        among = agents if among is None else among
        for population in (agents, among):
            population._store("x")
            population._store("y")
        found = self._turn.call(lib.pop_pairs_within, [agents._part], [among._part], radius)
        pairs = np.frombuffer(
            ffi.buffer(found.items, found.count * _NEIGHBOR.itemsize), _NEIGHBOR
        ).copy()
        first, second = agents._indices(pairs["from"]), among._indices(pairs["slot"])
        if among is agents and agents._order.differs:
            for way in ("dx", "dy"):
                pairs[way][first > second] *= -1
            first, second = np.minimum(first, second), np.maximum(first, second)
        return Pairs(first, second, pairs["dx"], pairs["dy"], np.sqrt(pairs["squared"]))

    def move(self, agents: Population, dx: ArrayLike, dy: ArrayLike) -> None:
        """Moves each agent, by the rule of the edges."""
        slots = ffi.from_buffer(
            "uint32_t[]", agents._slots(np.arange(len(agents))).astype(np.uint32)
        )
        steps = [
            ffi.from_buffer("float[]", agents._each("a move", d, lib.POP_F32)) for d in (dx, dy)
        ]
        agents._take_back("x", "y")
        self._turn.call(lib.pop_move_agents, [agents._part], slots, *steps, len(slots))
