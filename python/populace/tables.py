"""A simulation's populations, graphs, grids, lists and cohorts, and their lanes as arrays."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import CData, call, decode, encode, find
from ._native import ffi, lib
from .errors import InputError, StateError
from .model import TABLE_KINDS

if TYPE_CHECKING:
    from .simulation import Simulation

Array: TypeAlias = NDArray[Any]

DTYPES: dict[int, np.dtype[Any]] = {
    number: np.dtype(f"{name[4].lower()}{int(name[5:]) // 8}")  # POP_U16 is NumPy's u2
    for number, name in ffi.typeof("pop_type").elements.items()
}


def pinned(pointer: CData, lane: CData) -> Array:
    """A lane's own memory by slot, which stays valid for as long as the array or a view of it."""
    result = ffi.new("pop_pinned *")
    call(lib.pop_sim_pin_lane, pointer, lane, result)
    values = ffi.gc(result.values, lambda _: lib.pop_unpin(result.pin))
    dtype = DTYPES[lane.type]
    # NumPy will not make an array writeable again if its buffer is read-only.
    memory = memoryview(ffi.buffer(values, result.count * dtype.itemsize) if values else b"")
    return np.frombuffer(memory.toreadonly(), dtype)


def _frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


class Table:
    """Lanes by name, as items or attributes.

    A lane is a read-only array with a value for each living agent, in order of birth; a grid's is
    indexed [y, x]. It is good until the simulation next changes, so copy one that you want to keep.
    To write, assign to the lane or use `edit`.
    """

    __slots__ = ("_definition", "_part", "_sim")

    def __init__(self, sim: Simulation, part: int) -> None:
        self._sim = sim
        self._part = part
        self._definition = sim.model._parts[part]

    @property
    def name(self) -> str:
        return decode(self._definition.id)

    @property
    def kind(self) -> str:
        """One of population, graph, grid, list and cohorts."""
        return TABLE_KINDS[self._definition.kind]

    @property
    def lanes(self) -> tuple[str, ...]:
        definition = self._definition
        return tuple(decode(definition.lanes[i].id) for i in range(definition.lane_count))

    def states(self, lane: str) -> tuple[str, ...]:
        """The names of a lane's values 0, 1 and so on; none if it holds plain numbers."""
        definition = self._definition.lanes[self._find(lane).index]
        return tuple(decode(definition.states[i].name) for i in range(definition.state_count))

    @property
    def ids(self) -> Array:
        """The agents' ids, which count births and are never reused. Elsewhere, the row numbers."""
        with self._sim._handle as pointer:
            order = self._living(pointer)
            return np.arange(len(self)) if order is None else order.ids

    def __len__(self) -> int:
        with self._sim._handle as pointer:
            call(lib.pop_sim_status, pointer)
            size = lib.pop_size if self.kind == "population" else lib.pop_list_length
            return int(size(pointer, [self._part]))

    def __getitem__(self, name: str) -> Array:
        lane = self._find(name)
        with self._sim._handle as pointer:
            if self._definition.lanes[lane.index].kind == lib.POP_VIEW:
                self._sim._prepare_view(pointer)
            values = pinned(pointer, lane)
            if order := self._living(pointer):
                values = values[order.slots]
            if target := self._target(pointer, lane):
                values = target.positions.take(values, mode="clip")
            return _frozen(values.reshape(self._shape(pointer, len(values))))

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        lane = self._find(name)
        with self._sim._handle as pointer:
            shape = self._shape(pointer, len(self))
            new = self._convert(name, DTYPES[lane.type], values)
            try:
                new = np.broadcast_to(new, shape).flatten()
            except ValueError:
                raise InputError(f"{self.name}.{name} has shape {shape}, not {new.shape}") from None
            if target := self._target(pointer, lane):
                new = np.append(target.slots, np.uint32(lib.POP_NONE)).take(new, mode="clip")
            if order := self._living(pointer):
                living, new = new, pinned(pointer, lane).copy()
                new[order.slots] = living
            call(lib.pop_sim_write_lane, pointer, lane, ffi.from_buffer(new), len(new))

    @contextmanager
    def edit(self, lane: str) -> Iterator[Array]:
        """Gives a lane to change in place, and writes it when the block ends without an error."""
        handle = self._sim._handle
        with handle:
            version, values = handle.version, self[lane].copy()
            yield values
            values.flags.writeable = False
            if handle.version != version:
                raise StateError(f"the simulation ran while {lane} was being edited")
            self[lane] = values

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, values: Any) -> None:
        if name in Table.__slots__:
            object.__setattr__(self, name, values)
        else:
            self[name] = values

    def __iter__(self) -> Iterator[str]:
        return iter(self.lanes)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.lanes]

    def _ipython_key_completions_(self) -> tuple[str, ...]:
        return self.lanes

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}: {', '.join(self.lanes)}>"

    def _find(self, name: str) -> CData:
        model, lane = self._sim.model._pointer, ffi.new("pop_lane *")
        return find(lane, lib.pop_model_find_lane, model, self._definition.id, encode(name))

    def _shape(self, pointer: CData, rows: int) -> tuple[int, ...]:
        if self.kind != "grid":
            return (rows,)
        return lib.pop_grid_height(pointer), lib.pop_grid_width(pointer)

    def _living(self, pointer: CData, part: int | None = None) -> Order | None:
        """None where the rows are the living agents in order already."""
        part = self._part if part is None else part
        population = self._sim.model._parts[part].kind == lib.POP_POPULATION_PART
        if not population or lib.pop_sim_slots_are_ids(pointer, [part]):
            return None
        handle = self._sim._handle
        if part not in handle.orders or handle.orders[part].version != handle.version:
            handle.orders[part] = Order(pointer, part, handle.version)
        return handle.orders[part]

    def _target(self, pointer: CData, lane: CData) -> Order | None:
        """The order of the population whose slots this lane holds, if it has one of its own."""
        definition = self._definition.lanes[lane.index]
        if self.kind == "graph" and definition.kind == lib.POP_END:
            return self._living(pointer, self._definition.owner)
        return self._living(pointer, definition.place - 1) if definition.place else None

    def _convert(self, name: str, dtype: np.dtype[Any], values: ArrayLike) -> Array:
        """Casts without changing a whole number, and takes states by name."""
        given = np.asarray(values)
        if given.dtype.kind in "UO" and (states := self.states(name)):
            labels, where = np.unique(given.astype(str), return_inverse=True)
            if unknown := set(labels.tolist()) - set(states):
                known = ", ".join(states)
                raise InputError(f"{name} has no state {min(unknown)!r}; choose from {known}")
            codes = np.array([states.index(label) for label in labels], dtype)
            return codes[where].reshape(given.shape)
        if given.dtype.kind not in "biuf":
            raise InputError(f"{self.name}.{name} holds numbers, not {given.dtype}")
        with np.errstate(all="ignore"):
            cast = given.astype(dtype, copy=False)
        if cast is not given:
            wrong = np.isinf(cast) != np.isinf(given) if dtype.kind == "f" else cast != given
            if wrong.any():
                raise InputError(f"{self.name}.{name} is {dtype} and cannot hold {given[wrong][0]}")
        return cast


class Order:
    """Where the living agents of a population with births or deaths lie."""

    def __init__(self, pointer: CData, part: int, version: int) -> None:
        self.version = version
        ids = np.empty(lib.pop_slots(pointer, [part]), np.int64)
        lib.pop_sim_ids(pointer, [part], ffi.from_buffer("int64_t[]", ids))
        living = np.flatnonzero(ids >= 0)
        self.slots = living[np.argsort(ids[living])].astype(np.uint32)
        self.ids = _frozen(ids[self.slots])
        # One more than there are slots, for those that are no slot.
        self.positions = np.full(len(ids) + 1, lib.POP_NONE, np.uint32)
        self.positions[self.slots] = np.arange(len(living))
