"""The `populace` command."""

import os
import signal
import sys
from contextlib import suppress

from ._calls import decode
from ._crew import read_spec
from ._native import lib
from .errors import Error
from .paths import program


def _python_model(arguments: list[str]) -> str | None:
    """The model in Python that the arguments name, or that their study does."""
    names = [word.removeprefix("--model=") for word in arguments[1:]]
    if arguments[:1] in (["sweep"], ["search"]):
        for name in filter(os.path.isfile, list(names)):
            if name.lower().endswith((".yaml", ".yml", ".json")):
                with suppress(Error):  # the program says what is wrong with it
                    spec = read_spec(name)
                    names.append(decode(lib.pop_spec_model(spec.pointer)))
    return next((name for name in names if name.endswith(".py")), None)


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which a program inherits
    if model := _python_model(sys.argv[1:]):
        from .modelling._command import run_command

        sys.exit(run_command(model, sys.argv[1:]))
    os.execv(program(), [program(), *sys.argv[1:]])


if __name__ == "__main__":
    main()
