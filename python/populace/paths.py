"""The command and the headers that come with the package."""

from pathlib import Path

_FOLDER = Path(__file__).parent


def program() -> str:
    """The path of the `populace` program."""
    return str(_FOLDER / "bin" / "populace")


def include_folder() -> str:
    """The folder for a C compiler's -I, in which <populace/model.h> lies."""
    return str(_FOLDER / "include")
