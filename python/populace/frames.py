"""Tables as pandas frames, with the columns that `populace run --agents` writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ._calls import CData, decode, encode, find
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
    names = _user_names(table) if table.kind == "population" else None
    if names is None:
        return pd.Index(ids, name="id")
    known = [names[id] if id < len(names) else f"new-{id}" for id in ids.tolist()]
    return pd.Index(known, name="id", tupleize_cols=False)


def _pick(values: Array | pd.Index[Any], rows: Array) -> Any:
    """The values at these rows, and a missing one for a row that does not exist."""
    absent = (rows == NONE) | (rows >= len(values))
    source = pd.Series(values)
    if absent.any() and source.dtype.kind in "iu":
        source = source.astype("Int64")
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
    if target.kind == "grid":
        y, x = np.indices(target.shape).reshape(2, -1)
    elif table._definition.lanes[lane.index].place and {"x", "y"} <= set(target.lanes):
        x, y = target["x"], target["y"]
    else:
        return columns
    return {**columns, ".x": _pick(x, values), ".y": _pick(y, values)}


def _index(table: Table) -> pd.Index[Any]:
    if table.kind == "grid":
        y, x = np.indices(table.shape).reshape(2, -1)
        return pd.MultiIndex.from_arrays([x, y], names=["x", "y"])
    if table.kind in ("graph", "list"):
        return pd.RangeIndex(len(table))
    return labels(table, table.ids)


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
    agents = [table for kind in ("population", "cohorts") for table in tables if table.kind == kind]
    chosen = agents or [table for table in tables if table.kind == "grid"]
    if not chosen:
        raise InputError(f"{sim.model.id} has no agents or cells")
    with sim._handle:
        frames = {table.name: of_table(table) for table in chosen}
    return pd.concat(frames, names=["population"]) if len(chosen) > 1 else frames[chosen[0].name]


def _log_column(sim: Simulation, field: CData, values: Array) -> Any:
    if field.type == lib.POP_F32:
        return values.view(np.float64)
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
        columns["field.tick" if id == "tick" else id] = _log_column(sim, field, values)
    return pd.DataFrame(columns)
