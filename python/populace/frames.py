"""Tables as pandas frames, with the columns that `populace run --agents` writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ._calls import CData, decode, encode, find, struct_dtype
from ._native import ffi, lib
from .errors import InputError, StateError
from .tables import NONE, Array, Table, state_names

if TYPE_CHECKING:
    from .simulation import Simulation


def _as_number(name: str) -> int | str:
    try:
        return int(name) if str(int(name)) == name else name
    except ValueError:
        return name


def _user_names(table: Table) -> list[Any] | None:
    """What the user's graph or file calls a population's first agents."""
    sim = table._sim
    with sim._handle as pointer:
        roster = lib.pop_sim_roster(pointer, [table._part])
        if not roster.names:
            return None
        names = [decode(name) for name in roster.names[0 : roster.count]]
    if nodes := sim._scenario.nodes:
        return [nodes[name] if name in nodes else _as_number(name) for name in names]
    numbers = [_as_number(name) for name in names]
    return numbers if all(isinstance(number, int) for number in numbers) else names


def labels(table: Table, ids: Array) -> pd.Index[Any]:
    """Agents' ids as the user knows them."""
    names = _user_names(table) if table._kind == "population" else None
    if names is None:
        return pd.Index(ids, name="id")
    with table._sim._handle as pointer:
        shift = lib.pop_sim_first_newborn(pointer, [table._part]) - len(names)
    known = [names[id] if id < len(names) else f"new-{id + shift}" for id in ids.tolist()]
    return pd.Index(known, name="id", tupleize_cols=False)


def _pick(values: Array | pd.Index[Any], rows: Array) -> Any:
    """The values at these rows, and a missing one for a row that does not exist."""
    absent = (rows == NONE) | (rows >= len(values))
    source = pd.Series(values)
    if absent.any() and source.dtype.kind in "iu":
        source = source.convert_dtypes()
    return source.array.take(np.where(absent, -1, rows.astype(np.int64)), allow_fill=True)


def _named(values: Array, words: Sequence[str]) -> Any:
    """Numbers as the words that stand for them, if there are any."""
    if not words:
        return values
    if len(values) and not 0 <= values.min() <= values.max() < len(words):
        return [words[n] if 0 <= n < len(words) else n for n in values.tolist()]
    return pd.Categorical.from_codes(values.astype(np.int64), pd.Index(words))


def _user_words(sim: Simulation, lane: CData) -> list[str]:
    count = ffi.new("uint32_t *")
    with sim._handle as pointer:
        words = lib.pop_sim_lane_labels(pointer, lane, count)
        return [decode(word) for word in words[0 : count[0]]] if words else []


def _columns(table: Table, name: str) -> dict[str, Any]:
    """A lane by the ending of each column's name: itself, and where a PLACE lane points."""
    lane, values = table._find(name), table[name].ravel()
    if (part := table._target(lane)) is None:
        return {"": _named(values, table.states(name) or _user_words(table._sim, lane))}
    target = Table(table._sim, part)
    columns = {"": _pick(labels(target, target.ids), values)}
    if target._kind == "grid":
        y, x = np.indices(target._shape).reshape(2, -1)
    elif table._definition.lanes[lane.index].place and {"x", "y"} <= set(target.lanes):
        x, y = target["x"], target["y"]
    else:
        return columns
    return {**columns, ".x": _pick(x, values), ".y": _pick(y, values)}


def _index(table: Table) -> pd.Index[Any]:
    if table._kind == "grid":
        y, x = np.indices(table._shape).reshape(2, -1)
        return pd.MultiIndex.from_arrays([x, y], names=["x", "y"])
    if table._kind in ("graph", "list"):
        return pd.RangeIndex(len(table))
    return labels(table, table.ids)


def in_order_of(table: Table, values: pd.Series[Any]) -> Array:
    """Matches values to rows by their index, unless that only numbers them."""
    given = values.index
    if given.names == [None] and given.equals(pd.RangeIndex(len(given))):
        return values.to_numpy()
    rows = _index(table)
    if given.nlevels > 1 and set(given.names) == set(rows.names):
        given = given.reorder_levels(rows.names)  # type: ignore[attr-defined]
    places = given.get_indexer(rows) if given.is_unique else None
    if places is None or len(given) != len(rows) or (places < 0).any():
        raise InputError(
            f"the index must have each row of {table._name} once, as to_frame() has them now; "
            "assign .to_numpy() to go by position"
        )
    return values.to_numpy()[places].reshape(table._shape)


def of_table(table: Table) -> pd.DataFrame:
    with table._sim._handle:
        index, columns = _index(table), {}
        taken = {*index.names, "population"}
        for number, name in enumerate(table.lanes):
            if not table._definition.lanes[number].scratch:
                for ending, values in _columns(table, name).items():
                    heading = f"lane.{name}" if name in taken and not ending else name + ending
                    columns[heading] = values
    return pd.DataFrame(columns, index=index, copy=True)


def of_agents(sim: Simulation) -> pd.DataFrame:
    tables = [sim[name] for name in sim.model.tables]
    agents = [
        table for kind in ("population", "cohorts") for table in tables if table._kind == kind
    ]
    chosen = agents or [table for table in tables if table._kind == "grid"]
    if not chosen:
        raise InputError(f"{sim.model.id} has no agents or cells")
    with sim._handle:
        frames = {table._name: of_table(table) for table in chosen}
    return pd.concat(frames, names=["population"]) if len(chosen) > 1 else frames[chosen[0]._name]


def _past_column(sim: Simulation, field: CData, values: Array) -> Any:
    """Values of a log or a history, in which an agent is its id and nobody is -1."""
    if not (field.refers or field.place):
        return _named(values, state_names(field))
    target = sim[decode(field.refers)] if field.refers else Table(sim, field.place - 1)
    ids, rows = np.unique(values, return_inverse=True)
    return _pick(labels(target, ids[ids >= 0]), np.where(values < 0, NONE, rows - (ids < 0).sum()))


def of_log(sim: Simulation, name: str) -> pd.DataFrame:
    arguments = (sim.model._pointer, lib.POP_LOG_PART, encode(name))
    part = find(ffi.new("uint32_t *"), lib.pop_model_find_part, *arguments)
    if not sim._log:
        raise StateError("no events were kept; build the simulation with log=True")
    definition = sim.model._parts[part]
    fields = [definition.lanes[i] for i in range(definition.lane_count)]
    with sim._handle:
        kept, width = lib.pop_log_store_rows(sim._log.pointer, part), len(fields) + 1
        memory = ffi.buffer(kept.values, 8 * kept.count * width)
        ticks, *rest = np.frombuffer(memory, np.int64).reshape(-1, width).T.copy()
    columns = {"tick": ticks}
    for field, values in zip(fields, rest, strict=True):
        id = decode(field.id)
        typed = values.view(np.float64) if field.type == lib.POP_F32 else values
        columns["field.tick" if id == "tick" else id] = _past_column(sim, field, typed)
    return pd.DataFrame(columns)


_PAST_VALUE = struct_dtype(
    "pop_past_value", {"id": np.int64, "whole": np.int64, "real": np.float32}
)


def of_history(table: Table, name: str) -> pd.DataFrame:
    sim, lane = table._sim, table._find(name)
    with sim._handle as pointer:
        length = lib.pop_history_length(pointer, lane)
        records = [lib.pop_history_read(pointer, lane, n, ffi.NULL) for n in range(length)]
        counts = np.array([record.count for record in records], np.int64)
        past = np.zeros(counts.sum(), _PAST_VALUE)
        memory = ffi.from_buffer("pop_past_value[]", past)
        for n, start in enumerate((counts.cumsum() - counts).tolist()):
            lib.python_history_read(pointer, lane, n, memory + start)
    definition = table._definition.lanes[lane.index]
    values = past["real" if lane.type == lib.POP_F32 else "whole"]
    words = () if definition.state_count else _user_words(sim, lane)
    column = _named(values, words) if words else _past_column(sim, definition, values)
    ticks = np.array([record.tick for record in records], np.int64).repeat(counts)
    index = pd.MultiIndex.from_arrays([ticks, labels(table, past["id"])], names=["tick", "id"])
    return pd.DataFrame({name: column}, index=index)
