"""The shipped models as attributes: populace.models.sir(grid_width=64)."""

from functools import cache

from .model import Model, shipped

_open = cache(Model)


def __getattr__(id: str) -> Model:
    if id not in shipped():
        raise AttributeError(f"there is no model {id!r}; choose from {', '.join(shipped())}")
    return _open(id)


def __dir__() -> list[str]:
    return shipped()
