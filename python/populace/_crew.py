"""Keywords as a study, and the worker processes that do its runs."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np

from . import scenario
from ._calls import (
    CData,
    Owned,
    Path,
    c_text,
    c_texts,
    call,
    create,
    decode,
    encode,
    file_path,
    only_here,
    whole,
)
from ._native import ffi, lib
from .errors import InputError
from .files import Folder
from .model import Model
from .options import make_options


def _as_json(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, range) or hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    raise InputError(f"a study cannot hold a {type(value).__name__}")


def _with_tables_as_text(model: Model, vary: Any) -> Any:
    if not isinstance(vary, Mapping):
        return vary
    tables = [id for id in vary if id in model.params and model.params[id].shape]
    listed = (id for id in tables if not isinstance(vary[id], str))
    return {**vary, **{id: [model._text(id, level) for level in vary[id]] for id in listed}}


def parse_spec(text: str) -> Owned:
    return Owned(create("pop_spec", lib.pop_spec_parse, encode(text)), lib.pop_spec_free)


def read_spec(path: Path) -> Owned:
    return Owned(create("pop_spec", lib.pop_spec_read, encode(file_path(path))), lib.pop_spec_free)


def make_spec(
    model: Model, keywords: Mapping[str, Any], folder: Folder, from_file: Owned | None = None
) -> Owned:
    """Parameters, a scenario's keys and a study's options are added as the command line adds them.
    Whatever else there is makes the tree that a YAML file would."""
    keys = scenario.keys_of(lib.pop_spec_key_at)
    of_scenario = {k: v for k, v in keywords.items() if k in model.params or k in scenario.KEYS}
    tree, entries = {}, list(scenario.entries(model, of_scenario, folder))
    for name, given in keywords.items():
        value = _with_tables_as_text(model, given) if name == "vary" else given
        if name in keys and name in model.params:
            raise InputError(f"{name} is both a parameter and a key of a study; use set= or a file")
        if name in of_scenario:
            continue
        if name in keys and (from_file or not isinstance(value, Mapping)):
            key = keys[name]
            entries += ((decode(key.name), text) for text in scenario.texts(key, value, folder))
        elif isinstance(value, Number):  # no other key takes one, so it is a misspelt parameter
            entries += scenario.entries(model, {name: value}, folder)
        else:
            tree[name] = value
    if from_file and tree:
        raise InputError(f"{next(iter(tree))} cannot be given beside a file; put it in the file")
    spec = from_file or parse_spec(json.dumps(tree, default=_as_json))
    for name, text in entries:
        call(lib.pop_spec_add, spec.pointer, encode(name), encode(text))
    return spec


class Study:
    """A specification resolved against a model. Files that workers need go in `folder`.

    `named` is for another study's plan, which must stay as it is.
    """

    def __init__(self, model: Model, spec: Owned, folder: Folder, named: bool = False) -> None:
        self.model = model
        self.worker = model._worker("sweep", folder)
        if not named:
            call(lib.pop_spec_add, spec.pointer, b"model", encode(self.worker.model))
        self.pointer = create("pop_study", lib.pop_study_create, spec.pointer, model._pointer)
        self.owned = Owned(self.pointer, lib.pop_study_free, model._owned, folder, self.worker)
        outline = lib.pop_study_describe(self.pointer)
        self.factors = [decode(outline.factors[i]) for i in range(outline.factor_count)]
        self.measures = [decode(outline.measures[i]) for i in range(outline.measure_count)]
        self.replicates = int(outline.replicates)
        self.json = decode(lib.pop_study_json(self.pointer))


@dataclass(frozen=True)
class Machine:
    """What a crew may use. Zero takes all that there is."""

    cores: int = 0
    workers: int = 0
    device: str = "cpu"


class Crew:
    """Its workers end with the thread that started them."""

    def __init__(self, study: Study, machine: Machine, stop: CData) -> None:
        self.stop = stop
        chosen = make_options(None, whole("cores", machine.cores, 32), machine.device, 0)
        command, texts = c_texts(study.worker.command)
        model_text = c_text(study.worker.model_text)
        options = ffi.new("pop_crew_options *")
        options.worker_command, options.model_text = command, model_text
        options.cores, options.device = chosen.threads, chosen.device
        options.workers = whole("workers", machine.workers, 32)
        options.progress, options.stop = lib.python_heartbeat, stop
        self.pointer = create("pop_crew", lib.pop_crew_create, study.pointer, options)
        needs = (study.owned, options, command, texts, model_text, stop)
        self.owned = Owned(self.pointer, only_here(lib.pop_crew_free), *needs)
