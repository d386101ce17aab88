"""One call of a hook, through which everything in it reaches the engine."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import CodeType
from typing import TYPE_CHECKING, Any, TypeVar

from .._calls import CData, call, encode
from .._native import ffi, lib
from ..errors import InputError, StateError, UnknownName
from ..parameters import Parameter
from ..tables import Array
from ._losses import Losses
from ._stale import Stale, held_arrays

if TYPE_CHECKING:
    from .rows import Rows

_Kind = TypeVar("_Kind")


class Declaration:
    """An attribute of a class, which takes its name from it."""

    _name = ""

    def __set_name__(self, _owner: type, name: str) -> None:
        vars(self)["_name"] = name


def members(owner: type, kind: Callable[..., _Kind]) -> dict[str, _Kind]:
    """A class's attributes of one kind, in order and with those of its bases first."""
    merged = {name: value for base in reversed(owner.__mro__) for name, value in vars(base).items()}
    wanted: Any = kind  # a callable, since mypy takes no generic class for a type
    return {name: value for name, value in merged.items() if isinstance(value, wanted)}


def as_label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def unknown(owner: str, noun: str, name: str, known: Iterable[str]) -> UnknownName:
    close = difflib.get_close_matches(name, list(known), 1)
    hint = f'did you mean "{close[0]}"?' if close else "declare it in the class"
    return UnknownName(f'{owner} has no {noun} "{name}"; {hint}')


def wholes(array: Array) -> CData:
    return ffi.from_buffer("int64_t[]", array)


@dataclass
class Layout:
    """Where a model's declarations stand in its descriptor, by name."""

    parameters: dict[str, tuple[int, Parameter]] = field(default_factory=dict)
    globals: dict[str, int] = field(default_factory=dict)
    parts: dict[str, int] = field(default_factory=dict)
    lanes: dict[str, dict[str, CData]] = field(default_factory=dict)
    tables: dict[str, Rows] = field(default_factory=dict)
    constants: dict[type, list[str]] = field(default_factory=dict)


class Turn:
    def __init__(
        self, layout: Layout, kind: int, sim: CData, given: CData, caller: CodeType
    ) -> None:
        self.layout = layout
        self.building = kind == lib.POP_INIT_PART
        self.observing = kind in (lib.POP_STATS_PART, lib.POP_VIEW_PART)
        self.tables: dict[str, Rows] = {}
        self.lent_globals: dict[str, Array] = {}
        self.losses = Losses()
        self.stale: dict[str, Stale] = {}  # by table
        self._caller = caller  # of the model's methods
        self._sim = sim
        self._head = ffi.cast("pop__head *", sim)
        self._globals = given.globals

    @property
    def sim(self) -> CData:
        if self._sim is None:
            raise StateError("this belongs to a call of the model's methods that has returned")
        return self._sim

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls a function of serial code, and raises if it failed the simulation."""
        result = function(self.sim, *arguments)
        if self._head.status:
            call(lib.pop_sim_status, self._sim)
        return result

    def stream(self, owner: str, name: str) -> CData:
        return self.call(lib.pop_stream_named, f"{owner}.".encode() + draw_name(name))

    def table(self, name: str) -> Rows:
        if name not in self.tables:
            self.tables[name] = self.layout.tables[name]._bind(self, name)
            self.guard_constants(self.tables[name])
        return self.tables[name]

    def guard_constants(self, owner: object) -> None:
        for name in self.layout.constants[type(owner)]:
            vars(owner)[name] = self.losses.stand_in(name, getattr(owner, name))

    def global_bytes(self, name: str, count: int) -> Any:
        _ = self.sim
        return ffi.buffer(ffi.cast("char *", self._globals) + self.layout.globals[name], 8 * count)

    def before_rows_change(self, name: str) -> None:
        """Takes back every array that would be out of line once that table gains or loses rows."""
        for table in list(self.tables.values()):
            table._take_back(*table._lanes_that_follow(name))

    def after_removal(self, name: str) -> None:
        """The model's masks and indices for that table, and for its graphs, are now out of line."""
        held = held_arrays(self._caller)
        for other, table in self.layout.tables.items():
            if table._loses_rows_with(name):
                self.stale[other] = Stale(other, held)

    def refuse_stale(self, table: str, values: object) -> None:
        if table in self.stale:
            self.stale[table].refuse(values)

    def store(self) -> None:
        """Writes what was changed in place."""
        self.losses.refuse()
        for table in list(self.tables.values()):
            for name in table._lent:
                table._store(name)
        for name, values in self.lent_globals.items():
            if values.flags.writeable:
                self.global_bytes(name, len(values))[:] = values.tobytes()

    def end(self) -> None:
        self._sim = None
        for lent in (self.lent_globals, *(table._lent for table in self.tables.values())):
            for values in lent.values():
                values.flags.writeable = False
            lent.clear()
        self.tables.clear()
        self.stale.clear()


def draw_name(name: str) -> bytes:
    if not isinstance(name, str):
        raise InputError('what is random takes a name first, as in draw.chance("infect", 0.1)')
    return encode(name)
