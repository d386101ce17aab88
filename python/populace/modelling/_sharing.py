"""Getting a model from a file, and into other processes."""

from __future__ import annotations

import io
import json
import pickle
import sys
import uuid
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from ..errors import InputError
from ..files import Folder
from ..workers import Job, Worker
from ._fingerprint import fingerprint, is_users
from .definition import Definition

_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop(1)); "
    "from populace.modelling._command import start; start(*sys.argv[1:])"
)


@dataclass(frozen=True)
class Packed:
    """A class with its code, since a notebook cannot be imported and a file may be edited."""

    data: bytes
    text: str

    def unpack(self) -> type[Definition]:
        return pickle.loads(self.data)

    def worker(self, job: Job, id: str, folder: Folder) -> Worker:
        source = f"from {__name__} import Packed\n\nmodel = {self!r}\n"
        path = folder.add(f"{id}.py", lambda file: file.write_text(source, encoding="utf-8"))
        return Worker(command(job, path), path, self.text)


def command(*arguments: str) -> list[str]:
    """Calls _command.start in an interpreter that finds the modules that this one does."""
    return [sys.executable, "-c", _START, json.dumps(sys.path, default=str), *arguments]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out the ids by which a class would be unpickled into its original, in this process.
    The original's methods would then no longer see the notebook's variables."""

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if not isinstance(value, type) or reduced is NotImplemented or len(reduced) == 2:
            return reduced
        make, (*arguments, _id, extra), *rest = reduced
        return make, (*arguments, None, extra), *rest


def pack(definition: type[Definition]) -> Packed:
    names = {base.__module__ for base in definition.__mro__}
    names -= cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as stack:
        for module in (sys.modules[n] for n in names if is_users(n) and n in sys.modules):
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(data := io.BytesIO()).dump(definition)
            return Packed(data.getvalue(), fingerprint(definition))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"{definition.__name__} uses something that cannot go to another process: {error}"
            ) from error


def load(path: str) -> type[Definition] | Packed:
    """Runs a file as an import would, so not what stands under `if __name__ == "__main__"`."""
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    module = ModuleType(f"populace_model_{uuid.uuid4().hex}")
    module.__file__ = str(Path(path).absolute())
    sys.modules[module.__name__] = module
    if (folder := str(Path(module.__file__).parent)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))
    if isinstance(packed := vars(module).get("model"), Packed):
        return packed
    own: list[Any] = [
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Definition)
        and value.__module__ == module.__name__
    ]
    final = {kind for kind in own if not any(kind in other.__mro__[1:] for other in own)}
    if len(final) != 1:
        found = " and ".join(sorted(kind.__name__ for kind in final)) or "none"
        raise InputError(
            f"{path} must hold one class that derives from Definition, and has {found}"
        )
    return final.pop()
