"""Members that share a state, as one row with a count."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .._calls import CData
from .._native import lib
from ..errors import InputError
from ..tables import Array
from ..values import cast_exactly
from ._turn import draw_name
from .lanes import engines_own
from .rows import Rows


class Cohorts(Rows):
    """Members that share a state. Lanes have a value for each row, and `count` has its members.

    A chance is one number or one for each row, and is tried for each member independently.
    """

    _kind = lib.POP_COHORTS_PART
    _working = ("_real", "_count")

    count = engines_own(int)

    def add(self, counts: ArrayLike, /, **lanes: ArrayLike) -> None:
        """Adds a row for each count, with these values and otherwise initial ones."""
        members = cast_exactly("a count", np.ravel(counts), np.dtype(np.int64))
        kept, first = self._starting_values(lanes, len(members)), len(self)
        self._turn.before_rows_change(self._name)
        for count in members.tolist():
            self._turn.call(lib.pop_cohorts_add, [self._part], count)
        self._start_rows(np.arange(first, len(self)), kept)

    def thin(self, name: str, chance: ArrayLike) -> int:
        """Each member stays with this chance. Returns how many went."""
        chances = self._chances(chance)
        self._take_back("count")
        return self._turn.call(lib.pop_cohorts_thin, draw_name(name), chances)

    def split(self, name: str, chance: ArrayLike, /, **lane: float) -> int:
        """Moves the chosen members to new rows, which differ in one lane. Returns their number."""
        if len(lane) != 1:
            raise InputError('split takes one lane, as in split("sex", 0.5, female=True)')
        ((changed, value),) = lane.items()
        chances, handle = self._chances(chance), self._store(changed)
        self._turn.before_rows_change(self._name)
        return self._turn.call(lib.pop_cohorts_split, draw_name(name), chances, handle, value)

    def sample(self, name: str, chance: ArrayLike) -> Array:
        """How many members of each row are chosen. None changes."""
        chances, chosen = self._chances(chance), self._handles["_count"]
        self._turn.call(lib.pop_cohorts_draw_into, draw_name(name), chances, chosen)
        return self._result("_count")

    def merge(self) -> None:
        """Leaves one row for each state that has members. Call it once in each step."""
        self._turn.before_rows_change(self._name)
        self._turn.call(lib.pop_cohorts_merge, [self._part])
        self._turn.after_removal(self._name)

    def _chances(self, chance: ArrayLike) -> CData:
        for name in self._lent:  # a row's draw is keyed by its state
            self._store(name)
        if np.ndim(chance) == 0:
            return lib.pop_same_chance([self._part], np.asarray(chance).item())
        return lib.pop_chances_in(self._pass("_real", chance))
