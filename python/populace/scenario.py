"""Keywords as the entries of a scenario, which are the command line's options."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from datetime import timedelta
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ._calls import CData, Owned, call, create, decode, encode, until_null
from ._native import ffi, lib
from .errors import InputError
from .files import Folder
from .networks import as_network
from .parameters import as_text

if TYPE_CHECKING:
    from .model import Model

Entry = tuple[str, str]


def keys_of(key_at: CData) -> dict[str, CData]:
    return {decode(key.name).replace("-", "_"): key for key in until_null(key_at)}


KEYS = keys_of(lib.pop_scenario_key_at)


def manual() -> str:
    return "\n".join(
        f"{name} = {decode(key.form) or True}\n    {decode(key.help)}" for name, key in KEYS.items()
    )


def _is_setting(model: Model, name: str, value: object) -> bool:
    """Whether a keyword is a parameter. One with a key's name, such as network, may be either."""
    if name not in KEYS or name not in model.params:
        return name not in KEYS
    labels = [label.lower() for label in model.params[name].choices]
    return (
        value.lower() in labels if isinstance(value, str) else isinstance(value, (Real, np.bool_))
    )


def _settings(model: Model, id: str, value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from (f"{id}={model._text(id, then)}@{when}" for when, then in value.items())
    else:
        yield f"{id}={model._text(id, value)}"


def texts(key: CData, value: Any, folder: Folder) -> Iterator[str]:
    """What would follow a key's option on the command line, once for each time that it is given."""
    name, form = decode(key.name), decode(key.form)

    def text_of(item: object) -> str:
        if key.names_file:
            return folder.file_for(name, as_network(item) or item)
        if form == "yes|no" and isinstance(item, bool):
            return "yes" if item else "no"
        return as_text(item.total_seconds() if isinstance(item, timedelta) else item)

    if value is None or not form:
        yield from [""] if value else []
    elif isinstance(value, Mapping) and "=" in form:
        yield from (f"{id}={text_of(item)}" for id, item in value.items())
    elif isinstance(value, Mapping) and "@" in form:
        for id, times in value.items():
            several = hasattr(times, "__iter__") and not isinstance(times, str)
            yield from (f"{id}@{when}" for when in (times if several else [times]))
    elif key.repeats and isinstance(value, (list, tuple)):
        yield from (text for item in value for text in texts(key, item, folder))
    else:
        yield text_of(value)


def entries(model: Model, keywords: Mapping[str, object], folder: Folder) -> Iterator[Entry]:
    """Data in memory goes into files in `folder`."""
    for name, value in keywords.items():
        if _is_setting(model, name, value):
            yield from (("set", text) for text in _settings(model, name, value))
        elif name == "set" and isinstance(value, Mapping):
            yield from (("set", text) for id in value for text in _settings(model, id, value[id]))
        elif name == "agent_table" and isinstance(value, Mapping):
            for population, table in value.items():
                yield from entries(model, {name: table, "population": population}, folder)
        else:
            yield from ((decode(KEYS[name].name), t) for t in texts(KEYS[name], value, folder))
    edges = keywords.get("network")
    is_table = isinstance(edges, (list, tuple, np.ndarray)) or hasattr(edges, "columns")
    if is_table and keywords.get("header") is None:
        from .sheets import has_header

        yield "header", "yes" if has_header(edges) else "no"


class Scenario:
    """Settings, a schedule and input files, checked against a model.

    `shared` keeps every input in a file, for other processes.
    """

    def __init__(
        self,
        model: Model,
        keywords: Mapping[str, object],
        *,
        shared: bool = False,
        given: Iterable[Entry] = (),
    ) -> None:
        network = None if shared else as_network(keywords.get("network"))
        rest = {**keywords, "network": None} if network else keywords
        self.nodes: dict[str, Hashable] = network.nodes if network else {}
        self._folder = Folder()
        listed = [*given, *entries(model, rest, self._folder)]
        self.pointer = create("pop_scenario", lib.pop_scenario_create)
        needs = (model._owned, network.owned if network else None)
        self.owned = Owned(self.pointer, lib.pop_scenario_free, *needs)
        for key, value in listed:
            self._call(lib.pop_scenario_add, encode(key), encode(value))
        typed = self.plan()  # binding adds the events of files, which may outlast a run
        self.last_event = max((typed.events[i].tick for i in range(typed.event_count)), default=0)
        if network:
            call(lib.pop_scenario_give_network, self.pointer, network.pointer)
        self._call(lib.pop_scenario_bind, model._pointer)

    def _call(self, function: CData, *arguments: object) -> None:
        try:
            call(function, self.pointer, *arguments)
        except InputError as error:
            raise InputError(self._folder.without_paths(str(error))) from None

    def read(self) -> None:
        self._call(lib.pop_scenario_read)
        self._folder.remove()

    def report(self) -> str:
        return self._folder.without_paths(decode(lib.pop_scenario_report(self.pointer)))

    def plan(self) -> CData:
        """A pop_plan with the schedule and the stop condition."""
        plan = ffi.new("pop_plan *")
        lib.pop_scenario_fill_plan(self.pointer, plan)
        return plan

    def schedule(self) -> list[Entry]:
        """Entries that give the same plan without any file."""
        plan = self.plan()
        entries = [("stop", decode(plan.stop_when))] if plan.stop_when else []
        for event in (plan.events[i] for i in range(plan.event_count)):
            id, when = decode(event.id), decode(event.when) or event.tick
            change = ("set", f"{id}={decode(event.value)}@{when}")
            entries.append(change if event.value else ("act", f"{id}@{when}"))
        return entries
