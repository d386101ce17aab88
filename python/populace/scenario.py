"""Keywords as the entries of a scenario, which are the command line's options."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ._calls import CData, Owned, call, create, decode, encode, until_null
from ._native import ffi, lib
from .parameters import as_text

if TYPE_CHECKING:
    from .model import Model

KEYS = {decode(key.name).replace("-", "_"): key for key in until_null(lib.pop_scenario_key_at)}


def manual() -> str:
    return "\n".join(
        f"{name} = {decode(key.form) or True}\n    {decode(key.help)}" for name, key in KEYS.items()
    )


def _is_setting(model: Model, name: str, value: object) -> bool:
    """Whether a keyword is a parameter. One with a key's name, such as network, may be either."""
    if name not in KEYS or name not in model.params:
        return name not in KEYS
    labels = [label.lower() for label in model.params[name].choices]
    return isinstance(value, (int, float)) or (isinstance(value, str) and value.lower() in labels)


def _entries(model: Model, keywords: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for name, value in keywords.items():
        if _is_setting(model, name, value):
            yield "set", f"{name}={model._text(name, value)}"
        elif value is not None:
            key = decode(KEYS[name].name)
            for text in value if isinstance(value, list) else [value]:
                yield key, os.fspath(text) if isinstance(text, os.PathLike) else as_text(text)


class Scenario:
    """Settings, a schedule and input files, checked against a model."""

    def __init__(self, model: Model, keywords: Mapping[str, object]) -> None:
        self.entries = list(_entries(model, keywords))
        self.pointer = create("pop_scenario", lib.pop_scenario_create)
        self.owned = Owned(self.pointer, lib.pop_scenario_free, model._owned)
        for key, value in self.entries:
            call(lib.pop_scenario_add, self.pointer, encode(key), encode(value))
        call(lib.pop_scenario_bind, self.pointer, model._pointer)

    def read(self) -> None:
        call(lib.pop_scenario_read, self.pointer)

    def plan(self) -> CData:
        """A pop_plan with the schedule and the stop condition."""
        plan = ffi.new("pop_plan *")
        lib.pop_scenario_fill_plan(self.pointer, plan)
        return plan
