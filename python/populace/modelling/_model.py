"""The Model of a Definition."""

from __future__ import annotations

from collections.abc import Callable

from .._calls import Path, create, file_path
from .._native import lib
from ..errors import InputError
from ..files import Folder
from ..model import Model, isa_named
from ..workers import Job, Worker
from ._descriptor import Descriptor
from ._sharing import Packed, load, pack
from .definition import Definition


class PythonModel(Model):
    _in_python = True

    def __init__(self, name: Path | type[Definition] | Packed, *, isa: str = "best") -> None:
        found = name if isinstance(name, (type, Packed)) else load(file_path(name))
        self._packed = found if isinstance(found, Packed) else None
        definition = found.unpack() if isinstance(found, Packed) else found
        if not issubclass(definition, Definition):
            raise InputError(f"{definition.__name__} must derive from modelling.Definition")
        self._descriptor, self._isa = Descriptor(definition), isa
        pointer = create(
            "pop_model", lib.pop_model_from_def, self._descriptor.pointer, isa_named(isa)
        )
        self._adopt(pointer, self._descriptor)
        self._descriptor.note_parameters()

    def _pack(self) -> Packed:
        """Anew each time, since a notebook may have changed what the class refers to."""
        return self._packed or pack(self._descriptor.definition)

    def _worker(self, job: Job, folder: Folder) -> Worker:
        return self._pack().worker(job, self.id, folder)

    def __reduce__(self) -> tuple[Callable[..., Model], tuple[object, ...]]:
        return _unpickle, (self._pack(), self._isa)


def _unpickle(packed: Packed, isa: str) -> Model:
    return PythonModel(packed, isa=isa)
