"""What populations, grids, graphs and cohorts share: lanes that a hook sees as arrays.

An array is the hook's own memory, so it can never outlive the engine's. It is lent until the hook
returns or the rows change, and is then written back and made read-only.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._calls import CData
from .._native import ffi, lib
from ..errors import InputError
from ..tables import Array
from ..values import cast_exactly
from ._order import Order
from ._stale import watched
from ._turn import Declaration, Turn, members, unknown, wholes
from .draws import Draws
from .lanes import FORMS, WORKING, Lane

_Self = TypeVar("_Self", bound="Rows")


class Rows(Declaration):
    _kind: ClassVar[int]
    _working: ClassVar[tuple[str, ...]] = ()

    # Only in the copy that a hook gets:
    _turn: Turn
    _part: int
    _handles: dict[str, CData]
    _lent: dict[str, Array]
    _order: Order

    def __get__(self: _Self, model: Any, _owner: object = None) -> _Self:
        if model is None:
            return self
        table: Any = model._turn.table(self._name)
        vars(model)[self._name] = table
        return table

    def _bind(self: _Self, turn: Turn, name: str) -> _Self:
        bound = object.__new__(type(self))
        part, handles = turn.layout.parts[name], turn.layout.lanes[name]
        vars(bound).update(vars(self), _turn=turn, _part=part, _handles=handles, _lent={})
        vars(bound)["_order"] = Order()
        return bound

    def __len__(self) -> int:
        return self._turn.call(lib.pop_row_count, self._part)

    def __setattr__(self, name: str, value: object) -> None:
        """Refuses what would look like a write and be lost."""
        if "_turn" in vars(self):
            self._lane(name)
        object.__setattr__(self, name, value)

    @property
    def draw(self) -> Draws:
        """Random arrays, with a value for each row."""
        return Draws(self._turn, self._name, part=self._part)

    def _lane(self, name: str) -> Lane:
        lane = getattr(type(self), name, None)
        if not isinstance(lane, Lane):
            raise unknown(self._name, "lane", name, members(type(self), Lane))
        return lane

    def _read(self, name: str) -> Array:
        turn = self._turn
        if (values := self._lent.get(name)) is not None:
            # What init writes over a user's data is undone, so it must not show in a later read.
            if turn.building and lib.pop_lane_given(turn.sim, self._handles[name]):
                self._store(name)
                values[:] = self._fetch(name, self._lane(name)._form)
            return values
        lane = self._lane(name)
        values = self._fetch(name, lane._form)
        if lane._kind == lib.POP_END or (turn.observing and lane._kind != lib.POP_VIEW):
            values.flags.writeable = False
        self._lent[name] = values
        return values

    def _write(self, name: str, values: ArrayLike) -> None:
        form = self._lane(name)._form
        if name in self._lent and values is self._lent[name]:
            self._send(name, form, self._lent[name])
            return
        self._turn.refuse_stale(self._lane(name)._place, values)
        self._send(name, form, self._each(f"{self._name}.{name}", values, form))
        if name in self._lent:
            self._turn.losses.withdraw(self._lent, name)

    def _store(self, name: str) -> CData:
        """Before the engine reads a lane. Returns its handle."""
        form, values = self._lane(name)._form, self._lent.get(name)
        if values is not None and values.flags.writeable:
            self._send(name, form, values)
        return self._handles[name]

    def _take_back(self, *names: str) -> None:
        """Before the engine changes them."""
        for name in names:
            if name in self._lent:
                self._store(name)
                self._turn.losses.withdraw(self._lent, name)

    def _loses_rows_with(self, table: str) -> bool:
        return table == self._name

    def _lanes_that_follow(self, table: str) -> Iterable[str]:
        """Of those that are lent, the ones that depend on which rows that table has."""
        own = self._loses_rows_with(table)
        return [name for name in self._lent if own or self._lane(name)._place == table]

    def _indexed_by(self, name: str) -> Rows | None:
        """The table whose indices that lane holds."""
        place = name not in WORKING and self._lane(name)._place
        return self._turn.table(place) if place else None

    def _fetch(self, name: str, form: int) -> Array:
        values = np.empty(len(self), FORMS[form])
        self._turn.call(lib.pop_lane_to_array, self._handles[name], form, ffi.from_buffer(values))
        if (indexed := self._indexed_by(name)) is not None:
            values = indexed._order.indices_of(values)
        return self._from_engine(values, indexed)

    def _from_engine(self, values: Array, indexed: Rows | None = None) -> Array:
        """A value for each row, as the model gets it. They may be indices into another table."""
        values, stale = self._order.rows_from_engine(values), self._turn.stale
        if not stale:
            return values
        return watched(
            values, stale.get(self._name), None if indexed is None else stale.get(indexed._name)
        )

    def _send(self, name: str, form: int, values: Array) -> None:
        if len(values) != len(self) or values.dtype != FORMS[form] or values.ndim != 1:
            raise InputError(f"the array of {self._name}.{name} was given another shape or type")
        if (indexed := self._indexed_by(name)) is not None:
            values = indexed._order.positions_of(values)
        values = self._order.rows_to_engine(values)
        self._turn.call(lib.pop_lane_from_array, self._handles[name], form, ffi.from_buffer(values))

    def _each(self, what: str, values: ArrayLike, form: int) -> Array:
        """A value for each row, from one for each or one for all."""
        self._turn.refuse_stale(self._name, values)
        return fitted(what, self._flat(np.asarray(values)), form, len(self), f"{self._name} has")

    def _flat(self, values: Array) -> Array:
        return values

    def _mask_of(self, mask: ArrayLike) -> Array:
        if (given := np.asarray(mask)).dtype != bool:
            raise InputError(
                f"a mask holds True or False for each row of {self._name}, not {given.dtype}"
            )
        return self._each("the mask", given, lib.POP_U8)

    def _pass(self, working: str, values: ArrayLike) -> CData:
        """Puts an argument in a working lane, and returns the lane's handle."""
        form = WORKING[working]._form
        each = self._mask_of(values) if form == lib.POP_U8 else self._each("an array", values, form)
        self._send(working, form, each)
        return self._handles[working]

    def _result(self, working: str) -> Array:
        return self._fetch(working, WORKING[working]._form)

    def _indices(self, slots: Array) -> Array:
        result = np.array(slots, np.int64, order="C")
        self._turn.call(lib.pop_slots_to_positions, self._part, wholes(result), result.size)
        return self._order.indices_of(result)

    def _slots(self, rows: ArrayLike) -> Array:
        self._turn.refuse_stale(self._name, rows)
        result = np.array(self._order.positions_of(indices(rows)), order="C")
        self._turn.call(lib.pop_positions_to_slots, self._part, wholes(result), result.size)
        return result

    def _starting_values(self, lanes: Mapping[str, ArrayLike], count: int) -> dict[str, Array]:
        """For rows that are about to be added. A place is kept as a slot, which no birth moves."""
        kept = {}
        for name, given in lanes.items():
            lane = self._lane(name)
            self._turn.refuse_stale(lane._place, given)
            values = fitted(name, np.asarray(given), lane._form, count, "the new rows are")
            kept[name] = self._turn.table(lane._place)._slots(values) if lane._place else values
        return kept

    def _start_rows(self, rows: Array, kept: Mapping[str, Array]) -> Array:
        for name, values in kept.items():
            place = self._lane(name)._place
            self._read(name)[rows] = self._turn.table(place)._indices(values) if place else values
            self._store(name)
        return rows


def fitted(what: str, values: Array, form: int, count: int, whose: str) -> Array:
    if values.dtype != FORMS[form]:
        values = cast_exactly(what, values, FORMS[form])
    if values.ndim == 0:
        return np.full(count, values)
    if values.shape != (count,):
        raise InputError(
            f"{what} has shape {values.shape}, but {whose} {count}; after a birth or a death, "
            "work it out again"
        )
    return np.ascontiguousarray(values)


def indices(values: ArrayLike) -> Array:
    given = np.asarray(values)
    if given.dtype == bool:
        raise InputError("this takes indices and not a mask; use np.flatnonzero(mask)")
    return cast_exactly("an index", given, np.dtype(np.int64))
