"""The eight playbook models: what Modelly calls things, and what Populace does."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from .engine import Settings, Timed, Work

GROWTH = (10, 100)
PAST_THE_CACHE = 1000
FAR_PAST_THE_CACHE, FAR_TICKS = 10_000, 10


@dataclass(frozen=True, eq=False)
class Playbook:
    model: str
    ticks: int
    counts: Mapping[str, int]  # at the size `large`; they grow with the population
    sides: Mapping[str, int]  # these grow with its square root
    measures: Mapping[str, str]  # ours, by the name of Modelly's statistic
    variants: tuple[str, ...] = ("modelly",)  # those of the same form as our model
    playbook: str = ""  # if it is not named as the model is
    target: float = 20
    small: bool = False  # whether what it touches at random fits the cache at the last of GROWTH

    @property
    def name(self) -> str:
        return self.playbook or self.model

    def __str__(self) -> str:
        return self.model

    def work(self, times: int = 1) -> Work:
        """At `times` the size `large`, and the same density."""
        settings: Settings = {
            **{id_: count * times for id_, count in self.counts.items()},
            **{id_: round(side * math.sqrt(times)) for id_, side in self.sides.items()},
        }
        return Work(self.model, settings, self.ticks, Timed.WHOLE_RUN)


def square(space: str, side: int) -> dict[str, int]:
    return {f"{space}_width": side, f"{space}_height": side}


def each(reduction: str, *ids: str) -> dict[str, str]:
    return {f"{reduction}_{id_}": f"{id_}.{reduction}" for id_ in ids}


EPIDEMIC = {
    "final_S": "susceptible.final",
    "final_I": "infected.final",
    "final_R": "recovered.final",
    "peak_I": "infected.max",
    "peak_step": "infected.peak_tick",
    "mean_I": "infected.mean",
}
ANIMALS = each("final", "sheep", "wolves") | each("mean", "sheep", "wolves", "grass")
FLOCK = {
    **each("final", "polarisation"),
    **each("mean", "polarisation"),
    "mean_neighbors": "mean_neighbors.final",
}
INSECTS = {
    **each("final", "eggs", "larvae", "pupae", "adults"),
    **each("mean", "adults"),
    "peak_adults": "adults.max",
}
RESIDENTS = {
    **each("final", "happy"),
    **each("mean", "happy"),
    "total_moves": "moves.sum",
    "segregation": "segregation.final",
}
WEALTH = each("final", "gini", "zero_share", "max_wealth") | each("mean", "gini")
FORAGERS = {
    "final_population": "foragers.final",
    "mean_population": "foragers.mean",
    **{id_: f"{id_}.final" for id_ in ("mean_vision", "mean_metabolism", "mean_wealth")},
    "sugar_left": "sugar.final",
}
SWARM = {"initial_adults": 500, "capacity": 50_000}
ON_A_GRID = ("modelly", "modelly-cells")

# fmt: off
PLAYBOOKS = [
    Playbook("grid_epidemic", 60, {"num_agents": 20_000}, square("grid", 180), EPIDEMIC, ON_A_GRID),
    Playbook("predator_prey", 200, {"initial_sheep": 1500, "initial_wolves": 100}, square("grid", 200), ANIMALS, ON_A_GRID),
    Playbook("flocking", 50, {"num_agents": 4000}, square("world", 300), FLOCK),
    Playbook("network_contagion", 100, {"num_agents": 30_000}, {}, EPIDEMIC),
    Playbook("insect_individuals", 120, SWARM, {}, INSECTS, playbook="insect_cohorts"),
    Playbook("insect_cohorts", 120, SWARM, {}, INSECTS, ("modelly-cohorts",), target=10),
    Playbook("schelling", 40, {}, square("grid", 200), RESIDENTS, ON_A_GRID),
    Playbook("boltzmann_wealth", 100, {"num_agents": 10_000}, {}, WEALTH, small=True),
    Playbook("sugarscape", 100, {"num_agents": 1600}, square("grid", 100), FORAGERS, ON_A_GRID, small=True),
]
# fmt: on
