"""Turns a class into a pop_model_def. The engine judges whether it is sound."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any, TypeVar

from .._calls import CData, c_text
from .._native import ffi, lib
from ..errors import InputError
from ..parameters import describe
from ._hooks import Hook
from ._losses import CONTAINERS
from ._turn import Declaration, Layout, as_label, members, unknown
from .definition import Definition, Histogram, Statistic, Vector
from .graph import Graph
from .grid import Grid
from .lanes import WORKING, Lane, States
from .plane import Plane
from .population import Population
from .rows import Rows
from .values import Int, Kept, Real, Setting

_Kind = TypeVar("_Kind", bound=Declaration)


def _declared(owner: type, kind: Callable[..., _Kind]) -> dict[str, _Kind]:
    found = members(owner, kind)
    ours = [base for base in owner.__mro__ if base.__module__.startswith(__package__ or "")]
    for name, declaration in found.items():
        where = f"{owner.__name__}.{name}"
        if declaration._name != name:
            raise InputError(f"{where} needs a declaration of its own, in the body of the class")
        if name[0] == "_" or any(vars(b).get(name, declaration) is not declaration for b in ours):
            raise InputError(f"{where} has a name that Populace uses; choose another")
    return found


def _containers(owner: type) -> list[str]:
    found = members(owner, object).items()
    return [name for name, value in found if isinstance(value, CONTAINERS) and name[-2:] != "__"]


class Descriptor:
    """`pointer` is good for as long as this object."""

    def __init__(self, definition: type[Definition]) -> None:
        name = definition.__name__
        if definition.step is Definition.step:
            raise InputError(f"{name} needs a method step(self)")
        if definition.__init__ is not Definition.__init__:
            raise InputError(f"{name}.__init__ would never run; build tick 0 in init(self)")
        if stray := _declared(definition, Lane):
            raise InputError(f"{name}.{min(stray)} is a lane; declare it in a Population's class")
        self.definition = definition
        self._kept: list[object] = []
        self._states: dict[States, CData] = {}
        tables, self._planes = _declared(definition, Rows), _declared(definition, Plane)
        self._layout = Layout(parts={name: n for n, name in enumerate(tables)}, tables=tables)
        self._layout.constants = {
            owner: _containers(owner) for owner in (definition, *map(type, tables.values()))
        }
        parts = [self._table(name, table) for name, table in tables.items()]
        parts += (
            {"kind": lib.POP_PLANE_PART, "id": "plane", "form": plane._form}
            for plane in self._planes.values()
        )
        parts += self._hooks()
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
        fields = {
            "abi_version": lib.POP_ABI_VERSION,
            "id": words.replace(" ", "_").lower(),
            "title": definition.title or words,
            "description": " ".join(
                inspect.cleandoc(definition.__doc__ or "").split("\n\n")[0].split()
            ),
            "parts": self._array("pop_part *", [self._array("pop_part", [p]) for p in parts]),
            "part_count": len(parts),
            "cpu_only": True,
            **self._parameters(),
            **self._globals(),
        }
        self.pointer = self._array("pop_model_def", [fields])

    def _array(self, c_type: str, items: Sequence[Any]) -> CData:
        array = ffi.new(f"{c_type}[]", [self._with_c_texts(item) for item in items])
        self._kept.append(array)
        return array

    def _with_c_texts(self, item: Any) -> Any:
        if isinstance(item, Mapping):
            return {field: self._with_c_texts(value) for field, value in item.items()}
        if isinstance(item, str):
            self._kept.append(item := c_text(item))
        return item

    def _sizes(self) -> Iterator[tuple[str, Setting[Any]]]:
        """The parameters that populations, grids and the plane bring with them."""
        tables = self._layout.tables
        sized = {
            n: t._size
            for n, t in tables.items()
            if isinstance(t, Population) and t._size is not None
        }
        for name, size in sized.items():
            setting = Int(size, label="Number of agents" if len(sized) == 1 else "", live=False)
            setting._fields["sizes"] = name
            yield "num_agents" if len(sized) == 1 else f"initial_{name}", setting
        grids = {table._size for table in tables.values() if isinstance(table, Grid)}
        if len(grids) > 1:
            raise InputError(f"the grids of {self.definition.__name__} must all have one size")
        for width, height in grids:
            yield "grid_width", Int(width, 1, live=False)
            yield "grid_height", Int(height, 1, live=False)
        for plane in self._planes.values():
            for name, side in zip(("world_width", "world_height"), plane._size, strict=True):
                yield name, Real(side, 1, 1e7, live=False, step=1)

    def _parameters(self) -> dict[str, Any]:
        entries, offset = [], 0
        for name, setting in [*self._sizes(), *_declared(self.definition, Setting).items()]:
            entry = {"id": name, "label": setting._label or as_label(name), "offset": offset}
            entry |= setting._fields
            for field, c_type in (("choices", "char *"), ("cells", "double")):
                if field in setting._fields:
                    entry[field] = self._array(c_type, setting._fields[field])
            entries.append(entry)
            offset += ffi.sizeof("pop_matrix" if entry["kind"] == lib.POP_TABLE else "float")
        params = self._array("pop_param_def", entries)
        return {"params": params, "param_count": len(entries), "params_size": offset}

    def note_parameters(self) -> None:
        """Once the engine has accepted them."""
        for index in range(self.pointer[0].param_count):
            parameter = describe(self.pointer[0].params[index])
            self._layout.parameters[parameter.id] = index, parameter

    def _globals(self) -> dict[str, Any]:
        entries, offset = [], 0
        for name, kept in _declared(self.definition, Kept).items():
            c_type = lib.POP_I64 if kept._dtype.kind == "i" else lib.POP_F64
            entries.append({"id": name, "type": c_type, "offset": offset, "length": kept._length})
            self._layout.globals[name] = offset
            offset += 8 * kept._length
        array = self._array("pop_global_def", entries)
        return {"globals": array, "global_count": len(entries), "globals_size": offset}

    def _part_named(self, name: str) -> int:
        if not isinstance(name, str):
            raise InputError(f'name a table in quotes, as in Place("town"), not as {name!r}')
        if name not in self._layout.parts:
            raise unknown(self.definition.__name__, "table", name, self._layout.parts)
        return self._layout.parts[name]

    def _table(self, name: str, table: Rows) -> dict[str, Any]:
        own, part = _declared(type(table), Lane), self._layout.parts[name]
        if len(own) > (most := lib.POP_MAX_LANES - len(table._working)):
            raise InputError(f"{name} has {len(own)} lanes, and can have at most {most}")
        lanes = own | {working: WORKING[working] for working in table._working}
        defs = self._array("pop_lane_def", [self._lane(*each) for each in lanes.items()])
        handles = self._array(
            "pop_lane",
            [(part, n, lane.type, lane.state_count, lane.place) for n, lane in enumerate(defs)],
        )
        self._layout.lanes[name] = dict(zip(lanes, handles, strict=True))
        return {
            "kind": table._kind,
            "id": name,
            "lanes": defs,
            "lane_count": len(own),
            "working_lane_count": len(table._working),
            "owner": self._part_named(table._population) if isinstance(table, Graph) else 0,
            "form": table._form if isinstance(table, Grid) else 0,
        }

    def _lane(self, name: str, lane: Lane) -> dict[str, Any]:
        entry = {"id": name, "kind": lane._kind, "type": lane._type, "initial": lane._initial}
        if lane._place:
            entry["place"] = self._part_named(lane._place) + 1
        if (states := lane._states) is not None:
            if states not in self._states:  # the engine tells sets of states apart by address
                named = [{"name": state, "color": color} for state, color in states._colors.items()]
                self._states[states] = self._array("pop_state_def", named)
            entry |= {"states": self._states[states], "state_count": len(states)}
        return entry

    def _hooks(self) -> Iterator[dict[str, Any]]:
        definition, methods = self.definition, members(self.definition, FunctionType)
        yield self._hook(lib.POP_INIT_PART, "init", definition.init)
        yield self._hook(lib.POP_STEP_PART, "step", definition.step)
        if definition.view is not Definition.view:
            yield self._hook(lib.POP_VIEW_PART, "view", definition.view)
        for name, method in methods.items():
            if "is_action" in vars(method):
                label = (method.__doc__ or "").strip().partition("\n")[0].rstrip(".")
                yield self._hook(lib.POP_ACTION_PART, name, method, label=label or as_label(name))
        if measures := [method for method in methods.values() if "stats" in vars(method)]:
            entries = [_statistic(*each) for method in measures for each in vars(method)["stats"]]
            fields = {"stats": self._array("pop_stat_def", entries), "stat_count": len(entries)}
            yield self._hook(lib.POP_STATS_PART, "stats", *measures, **fields)

    def _hook(
        self, kind: int, name: str, *methods: Callable[[Any], Any], **fields: Any
    ) -> dict[str, Any]:
        context = ffi.new_handle(Hook(self.definition, self._layout, kind, methods))
        self._kept.append(context)
        return {"kind": kind, "id": name, "hook": lib.python_hook, "context": context, **fields}


def _statistic(name: str, kind: Statistic) -> dict[str, Any]:
    entry = {"id": name, "label": (kind if isinstance(kind, str) else kind.label) or as_label(name)}
    if isinstance(kind, Histogram):
        return {
            **entry,
            "kind": lib.POP_HISTOGRAM,
            "bins": kind.bins,
            "low": kind.low,
            "high": kind.high,
        }
    return {**entry, "kind": lib.POP_VECTOR if isinstance(kind, Vector) else lib.POP_SCALAR}
