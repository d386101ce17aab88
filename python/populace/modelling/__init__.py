"""Writing a model in Python, with NumPy and the engine's primitives.

Health = States(WELL="#007AF5", SICK="#E43748")

class People(Population):
    state = Lane(Health)

class Flu(Definition):
    beta = Chance(0.01)
    people = People(1000)

    def step(self):
        self.people.state[self.people.draw.chance("infect", self.beta)] = Health.SICK

populace.run(Flu, 100)
"""

from ..tables import NONE
from .cohorts import Cohorts
from .crowds import Crowd, Matches, Occupants
from .definition import Definition, Histogram, Vector, action, stats
from .draws import Draws
from .graph import Graph
from .grid import Grid
from .lanes import Lane, Place, States
from .plane import Pairs, Plane
from .population import Population
from .values import Bool, Chance, Choice, Global, Globals, Int, Matrix, Real

__all__ = [
    "NONE",
    "Bool",
    "Chance",
    "Choice",
    "Cohorts",
    "Crowd",
    "Definition",
    "Draws",
    "Global",
    "Globals",
    "Graph",
    "Grid",
    "Histogram",
    "Int",
    "Lane",
    "Matches",
    "Matrix",
    "Occupants",
    "Pairs",
    "Place",
    "Plane",
    "Population",
    "Real",
    "States",
    "Vector",
    "action",
    "stats",
]
