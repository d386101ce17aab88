"""How another process gets a model, for the runs of a study or for the app."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .files import Folder
from .paths import program

Job = Literal["sweep", "app"]
_COMMANDS = {"sweep": ["sweep-worker"], "app": ["app", "--worker"]}


@dataclass(frozen=True)
class Worker:
    command: list[str]
    """A program that calls pop_crew_serve or pop_app_work, and its arguments."""
    model: str
    """What the plan or the app calls the model."""
    model_text: str | None = None
    """For a model without C source: a text that changes whenever the model does."""


def bundled_command(job: Job) -> list[str]:
    return [program(), *_COMMANDS[job]]


def for_c_model(job: Job, id: str, source: str, path: str | None, folder: Folder) -> Worker:
    """The bundled program serves. `path` is the model's file, or its id if it is shipped."""
    if path is None or not (path == id or _holds(path, source)):
        path = folder.add(f"{id}.c", lambda file: file.write_text(source, encoding="utf-8"))
    return Worker(bundled_command(job), path)


def _holds(path: str, source: str) -> bool:
    """The file may have been edited since it was opened, or lie on another machine."""
    try:
        return Path(path).read_text("utf-8-sig").splitlines() == source.splitlines()
    except (OSError, UnicodeError):
        return False
