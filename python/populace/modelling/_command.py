"""The command line and the workers, in an interpreter that can run a model's methods."""

from __future__ import annotations

import functools
import sys
from contextlib import redirect_stdout

from .._calls import CData, c_text, c_texts, call, decode
from .._native import ffi, lib
from ..errors import Error
from ..files import Folder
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
    folder, sweeper, text = Folder(), [], None
    if arguments[0] in ("sweep", "search"):
        try:
            worker = _open(path)._worker("sweep", folder)
        except Exception as exception:
            print(f"populace: {_complaint(exception)}", file=sys.stderr)
            return 2
        sweeper, text = worker.command, worker.model_text
    lists = [c_texts(words) for words in (["populace", *arguments], sweeper, command("app", path))]
    return lib.python_command(len(arguments) + 1, *(words for words, _ in lists), c_text(text))


def start(job: str, path: str, *arguments: str) -> None:
    """The whole life of a process that _sharing.command started."""
    if job == "command":
        sys.exit(run_command(path, list(arguments)))
    if job == "sweep":
        model = _open(path)
        call(lib.pop_crew_serve, model._pointer, c_text(model._pack().text))
        return
    try:
        pointer = _open(path)._pointer
    except Exception as exception:
        call(lib.pop_app_refuse, _complaint(exception).encode(errors="replace"))
    else:
        call(lib.pop_app_work, pointer)
