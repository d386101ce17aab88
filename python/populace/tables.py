"""A simulation's populations, graphs, grids, lists and cohorts, and their lanes as arrays."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import CData, call, decode, encode, find
from ._native import ffi, lib
from .errors import InputError, StateError
from .model import TABLE_KINDS
from .values import cast_exactly

if TYPE_CHECKING:
    import pandas as pd

    from .simulation import Simulation

Array: TypeAlias = NDArray[Any]

NONE: int = lib.POP_NONE
"""In a lane that points at agents or cells: nobody, or nowhere."""

DTYPES: dict[int, np.dtype[Any]] = {
    number: np.dtype(f"{name[4].lower()}{int(name[5:]) // 8}")  # POP_U16 is NumPy's u2
    for number, name in ffi.typeof("pop_type").elements.items()
}


def pinned(pointer: CData, lane: CData) -> Array:
    """A lane's own memory by slot, which stays valid for as long as the array or a view of it."""
    result = ffi.new("pop_pinned *")
    call(lib.pop_sim_pin_lane, pointer, lane, result)
    # The second destructor only keeps the pin. One written in Python would swallow a Ctrl-C.
    values = ffi.gc(result.values, ffi.gc(result.pin, lib.pop_unpin).__eq__)
    dtype = DTYPES[lane.type]
    # NumPy will not make an array writeable again if its buffer is read-only.
    memory = memoryview(ffi.buffer(values, result.count * dtype.itemsize) if values else b"")
    return np.frombuffer(memory.toreadonly(), dtype)


def state_names(lane: CData) -> tuple[str, ...]:
    """Of a pop_lane_def."""
    return tuple(decode(lane.states[i].name) for i in range(lane.state_count))


def _frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


class Table:
    """Lanes by name, as items or attributes.

    A lane is a read-only array with a value for each living agent, in order of birth; a grid's is
    indexed [y, x]. One that points at agents, as an edge's source does, holds indices into their
    lanes, or NONE. An array keeps its values when the simulation goes on.

    To write, assign to the lane or use `edit`.
    """

    # A public member hides a lane of its name, so words such as kind and shape are left to models.
    __slots__ = ("_definition", "_part", "_sim")

    def __init__(self, sim: Simulation, part: int) -> None:
        self._sim = sim
        self._part = part
        self._definition = sim.model._parts[part]

    @property
    def _name(self) -> str:
        return decode(self._definition.id)

    @property
    def _kind(self) -> str:
        """One of population, graph, grid, list and cohorts."""
        return TABLE_KINDS[self._definition.kind]

    @property
    def lanes(self) -> tuple[str, ...]:
        """Their names."""
        definition = self._definition
        return tuple(decode(definition.lanes[i].id) for i in range(definition.lane_count))

    def states(self, lane: str) -> tuple[str, ...]:
        """The names of a lane's values 0, 1 and so on; none if it holds plain numbers."""
        return state_names(self._definition.lanes[self._find(lane).index])

    @property
    def ids(self) -> Array:
        """The agents' ids, which count births and are never reused. Elsewhere, the row numbers."""
        with self._sim._handle as pointer:
            order = self._living(pointer)
            return np.arange(len(self)) if order is None else order.ids

    @property
    def _shape(self) -> tuple[int, ...]:
        """That of each lane."""
        with self._sim._handle as pointer:
            return self._shape_of(pointer, len(self))

    def __len__(self) -> int:
        with self._sim._handle as pointer:
            call(lib.pop_sim_status, pointer)
            size = lib.pop_size if self._kind == "population" else lib.pop_list_length
            return int(size(pointer, [self._part]))

    def __getitem__(self, name: str) -> Array:
        lane = self._find(name)
        with self._sim._handle as pointer:
            if self._definition.lanes[lane.index].kind == lib.POP_VIEW:
                call(lib.pop_sim_prepare_view, pointer)
            values = pinned(pointer, lane)
            if order := self._living(pointer):
                values = values[order.slots]
            else:
                self._sim._handle.lent = True
            values = self._as_positions(pointer, lane, values)
            return _frozen(values.reshape(self._shape_of(pointer, len(values))))

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        lane = self._find(name)
        with self._sim._handle as pointer:
            shape = self._shape
            new = self._convert(name, lane, values)
            try:
                new = np.broadcast_to(new, shape).flatten()
            except ValueError:
                raise InputError(
                    f"{self._name}.{name} has shape {shape}, not {new.shape}"
                ) from None
            new = self._as_stored(pointer, lane, new)
            if order := self._living(pointer):
                living, new = new, pinned(pointer, lane).copy()
                new[order.slots] = living
            self._sim._handle.unshare()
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

    def to_frame(self) -> pd.DataFrame:
        """A copy with a column for each lane, states by name and agents by id."""
        from . import frames

        return frames.of_table(self)

    def to_networkx(self) -> Any:
        """A graph for networkx, with the lanes of its nodes and edges as attributes."""
        from . import graphs

        return graphs.to_networkx(self)

    def to_igraph(self) -> Any:
        """A graph for igraph. Vertices are in the order of the lanes, with their ids as `name`."""
        from . import graphs

        return graphs.to_igraph(self)

    def to_scipy(self, weight: str | None = None) -> Any:
        """A graph's adjacency matrix, in the order of the lanes: ones, or the lane `weight`."""
        from . import graphs

        return graphs.to_scipy(self, weight)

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
        return f"<{self._kind} {self._name}: {', '.join(self.lanes)}>"

    def _find(self, name: str) -> CData:
        model, lane = self._sim.model._pointer, ffi.new("pop_lane *")
        return find(lane, lib.pop_model_find_lane, model, self._definition.id, encode(name))

    def _shape_of(self, pointer: CData, rows: int) -> tuple[int, ...]:
        if self._kind != "grid":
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

    def _target(self, lane: CData) -> int | None:
        """The part whose rows this lane points at, if it does."""
        definition = self._definition.lanes[lane.index]
        if self._kind == "graph" and definition.kind == lib.POP_END:
            return int(self._definition.owner)
        if definition.refers:
            return self._sim[decode(definition.refers)]._part
        return definition.place - 1 if definition.place else None

    def _as_positions(self, pointer: CData, lane: CData, values: Array) -> Array:
        """Turns slots and references into indices of the arrays that users get."""
        if (target := self._target(lane)) is None:
            return values
        if self._definition.lanes[lane.index].refers:
            references, values = values, np.empty(len(values), np.uint32)
            arrays = ffi.from_buffer("int64_t[]", references), ffi.from_buffer("uint32_t[]", values)
            lib.python_follow_references(pointer, [target], *arrays, len(values))
        order = self._living(pointer, target)
        return order.positions.take(values, mode="clip") if order else values

    def _as_stored(self, pointer: CData, lane: CData, values: Array) -> Array:
        """The other way round."""
        if (target := self._target(lane)) is None:
            return values
        rows = Table(self._sim, target)
        if len(astray := values[(values >= len(rows)) & (values != NONE)]):
            raise InputError(f"{rows._name} has no row {astray[0]}: it has {len(rows)}")
        if order := self._living(pointer, target):
            values = np.append(order.slots, np.uint32(NONE)).take(values, mode="clip")
        if self._definition.lanes[lane.index].refers:
            slots, values = values, np.empty(len(values), np.int64)
            arrays = ffi.from_buffer("uint32_t[]", slots), ffi.from_buffer("int64_t[]", values)
            lib.python_make_references(pointer, [target], *arrays, len(values))
        return values

    def _convert(self, name: str, lane: CData, values: ArrayLike) -> Array:
        if (pandas := sys.modules.get("pandas")) and isinstance(values, pandas.Series):
            from . import frames

            values = frames.in_order_of(self, values)
        dtype = DTYPES[lane.type if self._target(lane) is None else lib.POP_U32]
        return cast_exactly(f"{self._name}.{name}", values, dtype, self.states(name))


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
        self.positions = np.full(len(ids) + 1, NONE, np.uint32)
        self.positions[self.slots] = np.arange(len(living))
