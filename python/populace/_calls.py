"""Calling the engine: text, statuses and ownership."""

from __future__ import annotations

import operator
import os
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn, SupportsIndex, TypeAlias

import numpy as np

from . import errors
from ._interrupts import raise_deferred
from ._native import ffi, lib

CData: TypeAlias = Any
Path: TypeAlias = "str | os.PathLike[str]"

_EXCEPTIONS = {
    lib.POP_EINPUT: errors.InputError,
    lib.POP_ENOMEM: errors.OutOfMemoryError,
    lib.POP_EIO: errors.SystemFailure,
    lib.POP_EMODEL: errors.ModelError,
    lib.POP_ESTOPPED: errors.StateError,
}


def encode(value: Path) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise errors.InputError(f"{value!r} holds a null character")
    return encoded


def file_path(path: Path) -> str:
    """Takes ~ for the home folder, as the shell and pandas do."""
    return os.path.expanduser(os.fsdecode(path))


def decode(text: CData) -> str:
    """NULL gives the empty string."""
    return os.fsdecode(ffi.string(text)) if text else ""


def c_text(value: Path | None) -> CData:
    """For a field of a struct. The caller keeps the result for as long as the struct."""
    return ffi.NULL if value is None else ffi.new("char[]", encode(value))


def c_texts(values: Iterable[str]) -> tuple[CData, list[CData]]:
    """An array that ends with NULL, and what must be kept with it."""
    texts = [c_text(value) for value in values]
    return ffi.new("char *[]", [*texts, ffi.NULL]), texts


def whole(name: str, value: object, bits: int = 64, least: int = 0) -> int:
    """An argument for an unsigned C type. It may be written like 1e6."""
    exact = int(value) if isinstance(value, (float, np.floating)) and value.is_integer() else value
    if isinstance(exact, SupportsIndex) and least <= operator.index(exact) < 1 << bits:
        return operator.index(exact)
    raise errors.InputError(
        f"{name} must be a whole number from {least} to {(1 << bits) - 1}, not {value!r}"
    )


def choose(name: str, value: str, choices: dict[str, int]) -> int:
    if value not in choices:
        raise errors.InputError(f"{name} cannot be {value!r}; choose from {', '.join(choices)}")
    return choices[value]


def struct_dtype(c_type: str, formats: dict[str, type]) -> np.dtype[Any]:
    """Some of a struct's fields, where the compiler put them."""
    return np.dtype(
        {
            "names": list(formats),
            "formats": list(formats.values()),
            "offsets": [ffi.offsetof(c_type, name) for name in formats],
            "itemsize": ffi.sizeof(c_type),
        }
    )


def until_null(function: Callable[[int], CData]) -> Iterator[CData]:
    """The results of one of the engine's functions that give NULL past the last."""
    index = 0
    while item := function(index):
        yield item
        index += 1


def fail(error: CData) -> NoReturn:
    raise_deferred()
    raise _EXCEPTIONS[error.status](ffi.string(error.message).decode(errors="replace"))


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function that ends with a `pop_error *`, without the interpreter's lock."""
    error = ffi.new("pop_error *")
    if status := function(*arguments, error):
        error.status = status
        fail(error)


def create(c_type: str, function: Callable[..., int], *arguments: object) -> CData:
    """The same, for a function whose last argument before the error gets a new `c_type`."""
    result = ffi.new(f"{c_type} **")
    call(function, *arguments, result)
    return result[0]


def find(result: CData, function: Callable[..., int], *arguments: object) -> CData:
    """The same, for a function that looks a name up and writes to `result`."""
    try:
        call(function, *arguments, result)
    except errors.InputError as error:
        raise errors.UnknownName(str(error)) from None
    return result[0]


class Owned:
    """An object of the engine's, freed before all that it `needs`, even in a cycle of garbage."""

    def __init__(self, pointer: CData, free: Callable[[CData], None], *needs: object) -> None:
        self.pointer = pointer
        self.needs = needs
        self.free = weakref.finalize(self, _free, free, pointer, needs)
        self.free.atexit = False  # a daemon thread may still be using it


def _free(free: Callable[[CData], None], pointer: CData, _needs: object) -> None:
    free(pointer)


def only_here(function: Callable[..., object]) -> Callable[..., None]:
    """A clean-up that a forked child leaves to its parent, whose files or workers they are."""
    process = os.getpid()

    def clean_up(*arguments: object) -> None:
        if os.getpid() == process:
            function(*arguments)

    return clean_up
