"""What is measured. A new row of the report is a line in one of these tables."""

from dataclasses import dataclass

from .engine import Settings, Timed, Work


@dataclass(frozen=True)
class Case:
    label: str
    work: Work
    target: float  # the peer's time over ours
    parallel: bool = True  # whether a second thread should help
    large: bool = True  # whether our peak memory should be no higher than the peer's


@dataclass(frozen=True)
class Scaling:
    """One piece of work at two sizes, ten times apart, that both exceed the cache."""

    label: str
    work: Work
    larger: Settings


@dataclass(frozen=True)
class Law:
    label: str
    work: Work


SECOND_THREAD_TARGET = 1.7
SCALING_TIME_TARGET = 13
SCALING_MEMORY_TARGET = 10


def virus(ticks: int, timed: Timed = Timed.STEPS, **settings: int | float | str) -> Work:
    return Work("virus_network", settings, ticks, timed)


def teams(ticks: int, **settings: int | float | str) -> Work:
    return Work("team_assembly", settings, ticks)


def grid(
    model: str, side: int, ticks: int = 100, timed: Timed = Timed.STEPS, **settings: float
) -> Work:
    return Work(model, {"grid_width": side, "grid_height": side, **settings}, ticks, timed)


def boids(count: int, ticks: int = 100, **settings: float) -> Work:
    side = round((20 * count) ** 0.5, 1)
    world = {"num_agents": count, "world_width": side, "world_height": side}
    return Work("boids", {**world, **settings}, ticks)


def ants(count: int, ticks: int, **settings: int | float | str) -> Work:
    """At 20 cells for each ant, unless the settings give a size."""
    side = round((20 * count) ** 0.5)
    size = {"num_agents": count, "world_width": side, "world_height": side}
    return Work("ants", {**size, **settings}, ticks)


M = 1_000_000
BUILD, SAMPLED = Timed.BUILD, Timed.SAMPLED_STEPS

# fmt: off
CASES = [
    Case("1M nodes, 10,000 first cases, 300 ticks", virus(300, num_agents=M, initial_outbreak_size=10_000), 4),
    Case("1M nodes, 10,000 first cases, 300 ticks, statistics", virus(300, SAMPLED, num_agents=M, initial_outbreak_size=10_000), 4),
    Case("1M nodes, 3 first cases, 50 ticks", virus(50, num_agents=M), 20, parallel=False),
    Case("1M nodes, 3 first cases, 50 ticks, statistics", virus(50, SAMPLED, num_agents=M), 20, parallel=False),
    Case("building 1M nodes, Random", virus(1, BUILD, num_agents=M), 2),
    Case("building 1M nodes, Geometric", virus(1, BUILD, num_agents=M, network="Geometric"), 2),
    Case("1M ticks, max_downtime 40", teams(M, max_downtime=40), 2, parallel=False, large=False),
    Case("1M ticks, max_downtime 100,000", teams(M, max_downtime=100_000), 2, parallel=False),
    Case("64², 100 ticks", grid("game_of_life", 64), 2, parallel=False, large=False),
    Case("1024², 100 ticks", grid("game_of_life", 1024), 5),
    Case("4096², 100 ticks", grid("game_of_life", 4096), 5),
    Case("64², 100 ticks", grid("sir", 64), 2, parallel=False, large=False),
    Case("1024², 100 ticks", grid("sir", 1024), 4),
    Case("1024², 100 ticks, statistics", grid("sir", 1024, timed=SAMPLED), 4),
    Case("4096², 100 ticks", grid("sir", 4096), 4),
    Case("4096², 100 ticks, statistics", grid("sir", 4096, timed=SAMPLED), 4),
    Case("1k boids, 100 ticks", boids(1000), 2, parallel=False, large=False),
    Case("10k boids, 100 ticks", boids(10_000), 10),
    Case("100k boids, 100 ticks", boids(100_000), 10),
    Case("20k ants, 200 ticks", ants(20_000, 200), 4),
    Case("200k ants, 200 ticks", ants(200_000, 200), 4),
    Case("2k ants, 200 ticks", ants(2000, 200), 2, parallel=False, large=False),
]

SCALINGS = [
    Scaling("1M to 10M nodes, 1% first cases, 100 ticks", virus(100, num_agents=M, initial_outbreak_size=10_000), {"num_agents": 10 * M, "initial_outbreak_size": 100_000}),
]

LAWS = [
    Law("defaults", virus(200, num_agents=1000, initial_outbreak_size=20)),
    Law("fast spread", virus(20, num_agents=500, virus_spread_chance=0.4, recovery_chance=0.3, gain_resistance_chance=0.4)),
    Law("directed", virus(60, num_agents=500, initial_outbreak_size=20, virus_spread_chance=0.1, directed="true")),
    Law("rewiring", virus(200, num_agents=100, average_node_degree=1, initial_outbreak_size=10, virus_spread_chance=0.5, recovery_chance=0.01, keep_rewiring="true")),
    Law("check frequency 7", virus(40, num_agents=500, initial_outbreak_size=100, recovery_chance=0.7, gain_resistance_chance=0.5, virus_check_frequency=7)),
    Law("Geometric", virus(60, num_agents=500, initial_outbreak_size=10, virus_spread_chance=0.1, network="Geometric")),
    Law("Geometric, narrow world", virus(20, num_agents=200, world_height=50, average_node_degree=12, virus_spread_chance=0.3, network="Geometric")),
    Law("Geometric, directed, rewiring", virus(100, num_agents=100, initial_outbreak_size=10, virus_spread_chance=0.1, virus_check_frequency=3, network="Geometric", directed="true", keep_rewiring="true")),
    Law("complete graph", virus(8, num_agents=12, average_node_degree=20, initial_outbreak_size=1, virus_spread_chance=0.1, keep_rewiring="true")),
    Law("defaults", teams(200)),
    Law("large teams of old hands", teams(100, team_size=8, p=0.85, q=0.9)),
    Law("short downtime", teams(16, num_agents=50, team_size=3, max_downtime=7, p=0.6, q=0.2)),
    Law("too few founders for a team", teams(12, num_agents=2, team_size=5, p=0.9, q=0.5)),
    Law("long downtime", teams(1000, max_downtime=400, p=0.55)),
    Law("defaults", grid("game_of_life", 48, 60)),
    Law("two columns", grid("game_of_life", 2, 8, grid_height=200, density=0.4)),
    Law("defaults", grid("sir", 48, 40)),
    Law("near the threshold", grid("sir", 37, 40, infection_rate=0.1, recovery_rate=0.3, initial_infected_pct=0.05)),
    Law("one row", grid("sir", 300, 20, grid_height=1, infection_rate=0.15, initial_infected_pct=0.1)),
    Law("defaults", boids(200, 40, world_width=300, world_height=200)),
    Law("sight past half the world", boids(60, 20)),
    Law("protected past visual range", boids(150, 20, visual_range=5, protected_range=12, separation=0.5, cohesion=0.01)),
    Law("least speed above the most", boids(100, 12, world_width=200, world_height=200, min_speed=6, max_speed=4)),
    Law("200 ants", ants(200, 600)),
    Law("aimless, narrow world", ants(100, 200, world_width=14, world_height=40, momentum=0.2, random_action=0.5)),
    Law("faint trails", ants(150, 400, world_width=45, world_height=30, update_cutdown=0.55, evaporation=0.92, reward=3)),
]
# fmt: on
