"""Populace runs agent-based models.

    sim = populace.Simulation("virus_network", num_agents=100_000, seed=7)
    stats = sim.run(300)
    sim.node.state

populace.models holds the shipped models, and help() on one lists its parameters.
populace.modelling is for writing your own in Python.
"""

from . import models
from ._calls import decode as _decode
from ._native import lib as _lib
from .batch import Batch, evaluate
from .browser import App, app
from .checking import Report, check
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
from .outputs import Film
from .parameters import Parameter, Parameters
from .paths import include_folder, program
from .plots import plot_series
from .results import Results
from .simulation import Simulation, run
from .studies import sweep
from .tables import NONE, Table

__version__ = _decode(_lib.pop_version())

__all__ = [
    "NONE",
    "App",
    "Batch",
    "Error",
    "Film",
    "InputError",
    "Model",
    "ModelError",
    "OutOfMemoryError",
    "Parameter",
    "Parameters",
    "Report",
    "Results",
    "Simulation",
    "StateError",
    "SystemFailure",
    "Table",
    "UnknownName",
    "app",
    "check",
    "evaluate",
    "include_folder",
    "models",
    "plot_series",
    "program",
    "run",
    "shipped",
    "sweep",
]
