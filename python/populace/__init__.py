"""Populace runs agent-based models.

    sim = populace.Simulation("virus_network", num_agents=100_000, seed=7)
    stats = sim.run(300)
    sim.node.state

populace.models holds the shipped models, and help() on one lists its parameters.
"""

from . import models
from ._calls import decode as _decode
from ._native import lib as _lib
from .errors import (
    Error,
    InputError,
    ModelError,
    OutOfMemoryError,
    StateError,
    SystemFailure,
    UnknownName,
)
from .model import Model, shipped
from .parameters import Parameter
from .paths import include_folder, program
from .simulation import Simulation, run
from .tables import Table

__version__ = _decode(_lib.pop_version())

__all__ = [
    "Error",
    "InputError",
    "Model",
    "ModelError",
    "OutOfMemoryError",
    "Parameter",
    "Simulation",
    "StateError",
    "SystemFailure",
    "Table",
    "UnknownName",
    "include_folder",
    "models",
    "program",
    "run",
    "shipped",
]
