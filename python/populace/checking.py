"""Whether a model keeps the engine's promises."""

from __future__ import annotations

import json
import subprocess
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import scenario
from .errors import InputError, SystemFailure
from .files import Folder
from .model import ModelLike, as_model
from .paths import program


@dataclass(frozen=True)
class Report:
    """What `check` found. It is true if no check failed."""

    verdicts: dict[str, str]
    """For each check's id: passed, failed, skipped or note."""
    messages: dict[str, str]
    """For each check's id, what it saw."""

    def __bool__(self) -> bool:
        return "failed" not in self.verdicts.values()

    def __repr__(self) -> str:
        return "\n".join(
            f"{verdict:8} {id:11} {textwrap.indent(self.messages[id], ' ' * 21).lstrip()}"
            for id, verdict in self.verdicts.items()
        )


def check(
    model: ModelLike,
    /,
    *,
    steps: int | None = None,
    only: str | Iterable[str] | None = None,
    timeout: int | None = None,
    seed: int | None = None,
    **keywords: Any,
) -> Report:
    """Runs `populace check`. Other keywords are parameters and input files."""
    model, folder = as_model(model), Folder()
    path = model._worker("sweep", folder).model
    only = only if only is None or isinstance(only, str) else ",".join(only)
    options = {"steps": steps, "only": only, "timeout": timeout, "seed": seed}
    words = [program()]
    if model._in_python:
        from .modelling._sharing import command

        words = command("command", path)
    words += ["check", path, "--json"]
    for key, value in [*options.items(), *scenario.entries(model, keywords, folder)]:
        if value is not None:
            words += [f"--{key}", str(value)] if value != "" else [f"--{key}"]
    # Checks fork, which is safe only in a process with no other threads.
    ended = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    if not ended.stdout:
        failure = InputError if ended.returncode == 2 else SystemFailure
        raise failure(ended.stderr.strip().removeprefix("populace: "))
    checks = json.loads(ended.stdout)["checks"]
    return Report(*({one["id"]: one[field] for one in checks} for field in ("verdict", "message")))
