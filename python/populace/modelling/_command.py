"""The command line and the workers, in an interpreter that can run a model's methods."""

from __future__ import annotations

import functools
import sys
from contextlib import redirect_stdout, suppress

from .._calls import CData, c_text, c_texts, call, decode
from .._native import ffi, lib
from ..errors import Error, InputError
from ..files import Folder
from ..workers import bundled_command
from ._hooks import summary, user_frames
from ._model import PythonModel
from ._sharing import command


@functools.cache  # the engine uses a descriptor until the process ends
def _open(path: str) -> PythonModel:
    with redirect_stdout(sys.stderr):  # which is for a command's results
        return PythonModel(path)


def _complaint(exception: BaseException) -> str:
    text = str(exception) if isinstance(exception, Error) else summary(exception)
    return f"{text}\n{user_frames(exception)}".rstrip()


def _load(path: CData, error: CData) -> CData:
    try:
        return _open(decode(path))._descriptor.pointer
    except BaseException as exception:
        error.status = lib.POP_EINPUT
        error.message = _complaint(exception).encode(errors="replace")[: len(error.message) - 1]
        return ffi.NULL


ffi.def_extern("python_load")(_load)


def run_command(path: str, arguments: list[str]) -> int:
    """`path` is the model that the arguments name."""
    # The app's workers load the file as it is by then, and each tells which version that was.
    folder, sweeper, text = Folder(), command("sweep", path), path
    if arguments[0] in ("sweep", "search"):
        try:
            worker = _open(path)._worker("sweep", folder)
        except Exception as exception:
            print(f"populace: {_complaint(exception)}", file=sys.stderr)
            return 2
        sweeper, text = worker.command, worker.model_text or ""
    lists = ["populace", *arguments], sweeper, command("app", path), bundled_command("sweep")
    kept = [c_texts(words) for words in lists]
    argv, sweep, app, c_sweep = (array for array, _ in kept)
    return lib.python_command(len(arguments) + 1, argv, sweep, app, c_text(text), c_sweep)


def start(job: str, path: str, *arguments: str) -> None:
    """The whole life of a process that _sharing.command started."""
    if job == "command":
        sys.exit(run_command(path, list(arguments)))
    if job == "sweep":
        model = _open(path)
        call(lib.pop_crew_serve, model._pointer, c_text(model._pack().text))
        return
    try:
        model = _open(path)
    except Exception as exception:
        call(lib.pop_app_refuse, _complaint(exception).encode(errors="replace"))
        return
    with suppress(InputError):  # a model that cannot be packed can still be watched
        lib.pop_model_identify(model._pointer, _text := c_text(model._pack().text))
    call(lib.pop_app_work, model._pointer)
