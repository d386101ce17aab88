"""A text that changes whenever a model's code does, or the data that it refers to.

A pickle would not do, since it differs from one session to the next.
"""

from __future__ import annotations

import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_INCIDENTAL = {"__module__", "__dict__", "__weakref__", "__firstlineno__", "__slotnames__"}


def is_users(module: str) -> bool:
    if module == "__main__":
        return True
    if module.partition(".")[0] in {"populace", *sys.stdlib_module_names}:
        return False
    return not (getattr(sys.modules.get(module), "__file__", None) or "").startswith(_INSTALLED)


def _is_a_librarys(value: type | FunctionType) -> bool:
    module = sys.modules.get(value.__module__)
    named = hasattr(module, value.__qualname__.partition(".")[0])
    return named and not is_users(value.__module__)


def fingerprint(definition: type) -> str:
    digest = hashlib.sha256()
    for piece in _pieces(definition, {}):
        digest.update(len(piece).to_bytes(8, "little") + piece)
    return digest.hexdigest()


def _pieces(value: Any, met: dict[int, int]) -> Iterator[bytes]:
    """`met` numbers the objects that lead to this one, and all code so far."""
    if id(value) in met:
        yield b"back to %d" % met[id(value)]
    elif isinstance(inside := _inside(value), bytes):
        yield inside
    else:
        yield b"%d parts" % len(inside)
        met[id(value)] = len(met)
        for part in inside:
            yield from _pieces(part, met)
        if not isinstance(value, (type, FunctionType)):
            del met[id(value)]


def _inside(value: Any) -> bytes | list[Any]:
    if isinstance(value, (str, bytes, int, float, type(None))):
        return repr(value).encode()
    if isinstance(value, (list, tuple)):
        return list(value)
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=repr)
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, ModuleType):
        file = is_users(value.__name__) and getattr(value, "__file__", None)
        return Path(file).read_bytes() if file else value.__name__.encode()
    if isinstance(value, (type, FunctionType)) and _is_a_librarys(value):
        return f"{value.__module__}.{value.__qualname__}".encode()
    if isinstance(value, type):
        own = {name: part for name, part in vars(value).items() if name not in _INCIDENTAL}
        return [value.__name__, value.__bases__, own]
    if isinstance(value, FunctionType):
        used = {n: value.__globals__[n] for n in _names(value.__code__) if n in value.__globals__}
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, vars(value), cells, used]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    module = type(value).__module__
    if hasattr(value, "__dict__") and (is_users(module) or module.startswith("populace.modelling")):
        return [type(value), vars(value)]
    return bytes(cloudpickle.dumps(value))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
