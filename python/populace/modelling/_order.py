"""The order in which one call of a hook sees a table's rows.

The engine's arrays go by slot, and a newborn may take the slot of one who died, which would shift
the indices that a model still holds. So until the hook returns, newborns are shown last.
"""

from __future__ import annotations

import numpy as np

from ..tables import Array


class Order:
    """An index is the model's, and a position is the engine's, as in bulk.h."""

    def __init__(self) -> None:
        self._positions: Array | None = None  # by index, or None while they are equal
        self._indices: Array | None = None  # the inverse, once it is needed
        self._births: list[tuple[Array, int]] = []  # put off, since many steps end with them

    @property
    def differs(self) -> bool:
        return self._by_index() is not None

    def note_births(self, positions: Array, total: int) -> None:
        if len(positions):
            self._births.append((positions, total))

    def note_deaths(self, mask: Array) -> None:
        if (positions := self._by_index()) is not None:
            dead_so_far = np.cumsum(self.rows_to_engine(mask))
            kept = positions[~mask]
            self._positions, self._indices = kept - dead_so_far[kept], None

    def children_by_parent(self, litters: Array) -> Array | slice:
        """Sorts children, who are born by their parents' positions, by their parents' indices."""
        if (indices := self._by_position()) is None:
            return slice(None)
        sizes = np.broadcast_to(litters, indices.shape)[indices].astype(np.int64)
        return np.argsort(np.repeat(indices, sizes), kind="stable")

    def rows_from_engine(self, values: Array) -> Array:
        positions = self._by_index()
        return values if positions is None else values[positions]

    def rows_to_engine(self, values: Array) -> Array:
        indices = self._by_position()
        return values if indices is None else values[indices]

    def indices_of(self, positions: Array) -> Array:
        return _looked_up(self._by_position(), positions)

    def positions_of(self, indices: Array) -> Array:
        return _looked_up(self._by_index(), indices)

    def _by_index(self) -> Array | None:
        while self._births:
            born, total = self._births.pop(0)
            if self._positions is None and np.array_equal(born, np.r_[total - len(born) : total]):
                continue
            elders = np.delete(np.arange(total), born)
            elders = elders if self._positions is None else elders[self._positions]
            self._positions, self._indices = np.concatenate([elders, born]), None
        return self._positions

    def _by_position(self) -> Array | None:
        if (positions := self._by_index()) is not None and self._indices is None:
            self._indices = np.empty_like(positions)
            self._indices[positions] = np.arange(len(positions))
        return self._indices


def _looked_up(table: Array | None, keys: Array) -> Array:
    """NONE stays, and so does a wrong key, for the engine to refuse."""
    if table is None or not len(table):
        return keys
    return np.where((keys >= 0) & (keys < len(table)), table.take(keys, mode="clip"), keys)
