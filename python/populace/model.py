"""A model: read-only, and shared by any number of simulations."""

from __future__ import annotations

import inspect
import os
import textwrap
from collections.abc import Callable, Mapping
from keyword import iskeyword
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import parameters, scenario, workers
from ._calls import (
    CData,
    Owned,
    Path,
    c_text,
    choose,
    create,
    decode,
    encode,
    file_path,
    until_null,
)
from ._native import ffi, lib
from .errors import InputError
from .files import Folder

if TYPE_CHECKING:
    from .modelling import Definition
    from .simulation import Simulation

ModelLike: TypeAlias = "Model | Path | type[Definition]"

TABLE_KINDS = {
    lib.POP_POPULATION_PART: "population",
    lib.POP_GRAPH_PART: "graph",
    lib.POP_LIST_PART: "list",
    lib.POP_GRID_PART: "grid",
    lib.POP_COHORTS_PART: "cohorts",
}
_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_ISAS = {decode(lib.pop_isa_name(n)): n for n in ffi.typeof("pop_isa").elements}


def shipped() -> list[str]:
    """The ids of the shipped models."""
    return [decode(id) for id in until_null(lib.pop_shipped_id)]


class Model:
    """A shipped model by its id; a .c file, which is compiled and cached; or a model in Python, as
    its class or its .py file.

    help() on a model lists its parameters. `isa` is as the command line's --isa, and `compiler`
    takes the place of $CC.
    """

    id: str
    """The name that messages and checkpoints give it."""
    title: str
    """The name that the app shows."""
    description: str
    """What it models."""
    source: str | None
    """Its text in C, or None for a model in Python."""
    params: Mapping[str, parameters.Parameter]
    """Each Parameter by its id."""
    actions: tuple[str, ...]
    """The ids that `Simulation.act` takes."""
    logs: tuple[str, ...]
    """The ids that `Simulation.events` takes."""
    tables: tuple[str, ...]
    """The ids of its populations, graphs, grids, lists and cohorts."""
    stats: tuple[str, ...]
    """The columns of its statistics."""
    _in_python = False
    _path: str | None = None
    _recipe: tuple[Callable[..., Model], tuple[object, ...]]

    def __new__(cls, name: object = None, **_options: object) -> Model:
        is_file = isinstance(name, (str, os.PathLike)) and os.fspath(name).endswith(".py")
        if is_file or isinstance(name, type):
            from .modelling._model import PythonModel

            return super().__new__(PythonModel)
        return super().__new__(cls)

    def __init__(
        self, name: Path | type[Definition], *, isa: str = "best", compiler: str | None = None
    ) -> None:
        assert not isinstance(name, type)
        name = file_path(name)
        options, _keep = _options(isa, compiler)
        self._adopt(create("pop_model", lib.pop_model_open, encode(name), options))
        if name in shipped():
            self._path, self._recipe = self.id, (_open, (self.id, isa))
        else:
            self._path = os.path.abspath(name)
            self._recipe = (_compile, (self.source, name, self._path, isa, compiler))

    @staticmethod
    def from_source(
        text: str, *, name: str = "model.c", isa: str = "best", compiler: str | None = None
    ) -> Model:
        """Compiles the text of a model. Messages call it `name`."""
        return _compile(text, name, None, isa, compiler)

    def _adopt(self, pointer: CData, *needs: object) -> None:
        """Takes over a pop_model, which `needs` must outlive."""
        self._owned = Owned(pointer, lib.pop_model_close, *needs)
        self._pointer = pointer
        definition = lib.pop_model_describe(pointer)
        self._parts = [definition.parts[i] for i in range(definition.part_count)]
        self.id = decode(definition.id)
        self.title = decode(definition.title)
        self.description = decode(definition.description)
        self.source = decode(lib.pop_model_source(pointer)) or None
        described = (
            parameters.describe(definition.params[i]) for i in range(definition.param_count)
        )
        self.params = MappingProxyType({parameter.id: parameter for parameter in described})
        self.actions = tuple(decode(p.id) for p in self._parts if p.kind == lib.POP_ACTION_PART)
        self.logs = tuple(decode(p.id) for p in self._parts if p.kind == lib.POP_LOG_PART)
        self.tables = tuple(decode(p.id) for p in self._parts if p.kind in TABLE_KINDS)
        self.stats = tuple(
            decode(lib.pop_model_column_name(pointer, column))
            for column in range(lib.pop_model_column_count(pointer))
        )
        self.__doc__ = self._manual()

    def __call__(self, **keywords: Any) -> Simulation:
        """Builds a Simulation, and takes its keywords."""
        from .simulation import Simulation

        return Simulation(self, **keywords)

    def _worker(self, job: workers.Job, folder: Folder) -> workers.Worker:
        """What serves this model in another process. Files that it needs go in `folder`."""
        return workers.for_c_model(job, self.id, self.source or "", self._path, folder)

    def _text(self, id: str, value: Any) -> str:
        """A parameter's value as text, which would not show that a table is the wrong way up."""
        shape = self.params[id].shape if id in self.params else ()
        if shape and len(given := np.shape(value)) > 1 and given != shape:
            raise InputError(f"{id} is a table of shape {shape}, not {given}")
        return parameters.as_text(value)

    @property
    def __signature__(self) -> inspect.Signature:
        from .simulation import Simulation

        options = inspect.signature(Simulation).parameters.values()
        defaults = {
            **dict.fromkeys(scenario.KEYS),
            **{option.name: option.default for option in options if option.kind == _KEYWORD},
        }
        own = {id: parameter.default for id, parameter in self.params.items()}
        return inspect.Signature(
            [
                inspect.Parameter(name, _KEYWORD, default=default)
                for name, default in {**own, **defaults, **own}.items()
                if name.isidentifier() and not iskeyword(name)
            ]
        )

    def _manual(self) -> str:
        sections = {
            "Parameters": "\n".join(map(str, self.params.values())),
            "Actions": textwrap.fill(", ".join(self.actions)),
            "Statistics": textwrap.fill(", ".join(self.stats)),
            "Logs": textwrap.fill(", ".join(self.logs)),
            "Tables": "\n".join(
                f"{decode(part.id)} ({TABLE_KINDS[part.kind]}): "
                + ", ".join(decode(part.lanes[i].id) for i in range(part.lane_count))
                for part in self._parts
                if part.kind in TABLE_KINDS
            ),
            "Schedules and input files": scenario.manual(),
        }
        shown = (f"{h}:\n{textwrap.indent(text, '    ')}" for h, text in sections.items() if text)
        return "\n\n".join([self.title, textwrap.fill(self.description), *shown])

    def __reduce__(self) -> tuple[Callable[..., Model], tuple[object, ...]]:
        return self._recipe

    def __repr__(self) -> str:
        return f"<populace.Model {self.id}>"


def as_model(model: ModelLike) -> Model:
    """What every function that takes a model makes of its argument."""
    return model if isinstance(model, Model) else Model(model)


def isa_named(isa: str) -> int:
    return choose("isa", isa, _ISAS)


def _options(isa: str, compiler: str | None) -> tuple[CData, CData]:
    text = c_text(compiler)
    return ffi.new("pop_model_options *", {"isa": isa_named(isa), "compiler": text}), text


def _open(id: str, isa: str) -> Model:
    return Model(id, isa=isa)


def _compile(text: str, name: str, path: str | None, isa: str, compiler: str | None) -> Model:
    options, _keep = _options(isa, compiler)
    folder = c_text(path and os.path.realpath(os.path.dirname(path)))
    arguments = (encode(text), encode(name), folder, options)
    model = Model.__new__(Model)
    model._adopt(create("pop_model", lib.python_model_compile, *arguments))
    model._path, model._recipe = path, (_compile, (text, name, path, isa, compiler))
    return model
