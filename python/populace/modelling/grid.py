"""Cells."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._calls import choose, whole
from .._native import lib
from ..errors import InputError
from ..tables import Array
from .population import Individuals
from .rows import Rows

Shape = Literal["moore", "von_neumann"]
_SHAPES = {"moore": lib.POP_MOORE, "von_neumann": lib.POP_VON_NEUMANN}
_WRAPS = {False: lib.POP_BOUNDED, True: lib.POP_TORUS, "x": lib.POP_WRAP_X, "y": lib.POP_WRAP_Y}


class Grid(Individuals):
    """Cells. Its lanes are flat, so that a Place lane indexes them: (x, y) is y * width + x.

    lane.reshape(grid.shape) is the same memory by [y, x]. The parameters grid_width and grid_height
    set the size of all a model's grids. `wrap` is True, False, "x" or "y", and a neighbourhood's
    `shape` is "moore" or "von_neumann".
    """

    _kind = lib.POP_GRID_PART
    _working = ("_mask", "_whole", "_real", "_other_real")

    def __init__(
        self,
        width: int,
        height: int,
        *,
        wrap: bool | Literal["x", "y"] = False,
        hexagons: bool = False,
    ) -> None:
        if wrap not in _WRAPS:
            raise InputError(f'wrap is True, False, "x" or "y", not {wrap!r}')
        self._size = (width, height)
        self._form = _WRAPS[wrap] | (lib.POP_HEXAGONS if hexagons else 0)

    @property
    def shape(self) -> tuple[int, int]:
        """The height and the width."""
        return self._turn.call(lib.pop_grid_height), self._turn.call(lib.pop_grid_width)

    def random_neighbor(
        self, name: str, agents: Rows, cells: ArrayLike, shape: Shape = "moore"
    ) -> Array:
        """For each of the agents, a uniform one of the cells next to its own in `cells`."""
        fields = {"space": self._part, "shape": choose("shape", shape, _SHAPES)}
        return agents.draw._draw(name, np.int64, lib.POP_LAW_GRID_NEIGHBOR, cells, **fields)

    def count_neighbors(self, where: ArrayLike, shape: Shape = "moore", radius: int = 1) -> Array:
        """For each cell, how many of its neighbours are in the mask."""
        mask, counts = self._pass("_mask", where), self._handles["_whole"]
        self._turn.call(lib.pop_grid_count_neighbors, mask, 1, *_near(shape, radius), counts)
        return self._result("_whole")

    def sum_neighbors(self, values: ArrayLike, shape: Shape = "moore", radius: int = 1) -> Array:
        """For each cell, the total of its neighbours' values, as float32."""
        terms, sums = self._pass("_real", values), self._handles["_other_real"]
        self._turn.call(lib.pop_grid_sum_neighbors, terms, *_near(shape, radius), sums)
        return self._result("_other_real")

    def diffuse(self, values: ArrayLike, share: float, shape: Shape = "moore") -> Array:
        """The values after each cell has offered a share of its own to its neighbours."""
        field = self._pass("_real", values)
        self._turn.call(lib.pop_diffuse, field, share, choose("shape", shape, _SHAPES))
        return self._result("_real")

    def _flat(self, values: Array) -> Array:
        return values.ravel() if values.ndim == 2 and values.shape == self.shape else values


def _near(shape: Shape, radius: int) -> tuple[int, int]:
    return choose("shape", shape, _SHAPES), whole("radius", radius, 32)
