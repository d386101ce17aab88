"""What is timed, and the least that each job must do."""

from dataclasses import dataclass

K, M = 1000, 1_000_000


@dataclass(frozen=True)
class Row:
    """`words` go to the interface. In them ID=VALUE sets a parameter, <NAME is a file of inputs.py
    with a row for each item, and >NAME an output. {n} is the number of items, and {side} its root.

    For each item the job must read or write `moved` bytes in order and make `touches` at random.
    The text that it reads or writes is counted when it runs.
    """

    interface: str
    label: str
    words: str
    items: int  # at the larger size; the smaller has a tenth
    moved: float = 0
    touches: float = 0


def call(label: str, words: str, items: int, moved: float = 0, touches: float = 0) -> Row:
    return Row("C", label, words, items, moved, touches)


def step(label: str, model: str, items: int, moved: float, touches: float = 0) -> Row:
    name, settings = model.split(" ", 1)
    return call(label, f"step {name} 1 {settings}", items, moved, touches)


SQUARE = "grid_width={side} grid_height={side}"
TALL = "grid_width=4 grid_height={quarter}"
WIDE = "grid_width={quarter} grid_height=4"
GRAPH = "graph_jobs.c num_agents={n}"
WALKERS = f"grid_jobs.c num_agents={{n}} {SQUARE}"
DOTS = "plane_jobs.c num_agents={n}"
BIRDS = "num_agents={n} world_width=1e5 world_height=1e5"
NODES = "virus_network 0 num_agents={n}"
BRED = f"grid_jobs.c 3 num_agents={{n}} {SQUARE} job=generations"

GRAPHS = [
    step("neighbour counts, a fifth flipping, hubs", f"{GRAPH} shape=hubs job=count", M, 14, 1.1),
    step("neighbour counts, three stars", f"{GRAPH} shape=stars job=count", M, 14, 1.1),
    step("weighted sums, hubs", f"{GRAPH} shape=hubs job=sum", 300 * K, 41, 6),
    step("picking sources, hubs", f"{GRAPH} shape=hubs job=sources", 300 * K, 41, 6),
    step("transmission, hubs", f"{GRAPH} shape=hubs job=transmit", M, 5, 0.7),
    step("components, hubs", f"{GRAPH} shape=hubs job=components", 300 * K, 32, 12),
    step("a neighbour of each node, hubs", f"{GRAPH} shape=hubs job=neighbor", 300 * K, 36, 1),
    step("rewiring, random", f"{GRAPH} job=rewire", 300 * K, 1, 2),
    step("rewiring, three stars", f"{GRAPH} shape=stars job=rewire", 300 * K, 1, 2),
    step("replacing a tenth of the nodes, hubs", f"{GRAPH} shape=hubs job=turnover", 300 * K, 2, 8),
    step("switching direction", f"{GRAPH} job=direct", 300 * K, 56, 12),
    call("generating hubs", "build graph_jobs.c 0 num_agents={n} shape=hubs", 300 * K, 85, 15),
    call("generating a ring", "build graph_jobs.c 0 num_agents={n} shape=ring", 300 * K, 85, 1),
    call("adding stars by hand", "build graph_jobs.c 0 num_agents={n} shape=stars", 300 * K, 109),
    call("layout iteration, random", f"layout {NODES}", 100 * K, 48, 16),
    call(
        "layout iteration, hubs", "layout graph_jobs.c 0 num_agents={n} shape=hubs", 100 * K, 48, 16
    ),
    call(
        "layout iteration, stars",
        "layout graph_jobs.c 0 num_agents={n} shape=stars",
        100 * K,
        48,
        16,
    ),
]

MEETINGS = {
    "per_place": ("counts per place", 15, 0.5),
    "mates": ("counting mates", 19, 1.5),
    "pick_mates": ("picking mates", 19, 2),
    "winners": ("winners", 12, 1),
    "claim": ("claims", 13, 2),
    "sort": ("sorting by place", 15, 1.5),
    "deposit": ("summed deposits", 18, 2),
}
CROWDS = [
    step(f"{label}, {spread}", f"{WALKERS} job={job} cells_used={cells}", M, moved, touches)
    for job, (label, moved, touches) in MEETINGS.items()
    for spread, cells in (("spread", 0), ("all in 4 cells", 4))
]

POPULATIONS = [
    step("moves to empty cells", f"{WALKERS} num_agents={{quarter}} job=vacancies", M, 8, 0.7),
    step("turns in random order", f"{WALKERS} job=turns", M, 14, 2),
    step("Gini of reals", f"{WALKERS} job=gini", M, 14, 3),
    step("count, mean and best", f"{WALKERS} job=summaries", M, 15),
    step("a hundredth picked and changed, one by one", f"{WALKERS} job=picks", M, 7, 0.2),
    step("a hundredth counted, picked and culled", f"{WALKERS} job=cull", M, 7, 0.3),
    step("half die and the rest breed", f"{WALKERS} job=generations", M, 50),
    step("the same, one by one", f"{WALKERS} job=one_by_one", 300 * K, 6, 10),
]

GRIDS = [
    step(f"{label}, {shape}", f"{model} {size}", items, moved)
    for label, model, items, moved in (
        ("Life", "game_of_life density=0.3", 4 * M, 0.25),
        ("SIR", "sir initial_infected_pct=0.2", 4 * M, 2),
        ("diffusion", "grid_jobs.c job=diffuse", M, 13),
        ("neighbour counts", "grid_jobs.c job=neighbors", M, 7),
        ("counts to radius 5", "grid_jobs.c job=far_neighbors", M, 7),
    )
    for shape, size in (("square", SQUARE), ("4 wide", TALL), ("4 high", WIDE))
]

PLANE = [
    step(f"{label}, {spread}", f"{DOTS} job={job} {world}", 100 * K, 28, 5)
    for job, label in (
        ("pairs", "pair kernel"),
        ("near", "a query for each agent"),
        ("nearest", "the 3 nearest to each"),
        ("list", "listing pairs"),
    )
    for spread, world in (
        ("a clump in a vast world", "world_width=1e6 world_height=1e6 patch={side}"),
        ("a corridor", "world_width=4 world_height={quarter} patch=1e9"),
    )
]

STATE = [
    call("hash, a network", f"hash {NODES}", M, 62),
    call("hash, after births and deaths", f"hash {BRED}", M, 47, 2),
    call("hash, a grid", f"hash sir 0 {SQUARE}", 16 * M, 1),
    call("copy, a network", f"copy {NODES}", M, 146),
    call("copy, after births and deaths", f"copy {BRED}", M, 100),
    call("reset, a network", f"reset {NODES}", M, 73, 12),
    call("reset, a grid", f"reset sir 0 {SQUARE}", 4 * M, 1),
    call("save, a network", f"save {NODES}", 300 * K, 82),
    call("save, after births and deaths", f"save {BRED}", 300 * K, 100),
    call("resume, a network", f"resume {NODES}", 300 * K, 114, 12),
    call("resume, after births and deaths", f"resume {BRED}", 300 * K, 100),
    call("snapshot, a network", f"snapshot {NODES}", M, 18),
    call("snapshot, walkers", f"snapshot {BRED}", M, 24),
]

EXPORTS = [
    call("agents as CSV, reals", f"agents boids 0 {BIRDS}", 300 * K),
    call("agents as CSV, after births and deaths", f"agents {BRED}", 300 * K, 0, 2),
    call("cells as CSV", f"agents sir 0 {SQUARE}", M),
    call("edges as CSV", f"edges {NODES}", 100 * K),
    call("GraphML", f"graphml {NODES}", 100 * K),
    call("a history", f"history grid_jobs.c 3 num_agents={{n}} {SQUARE} job=record", 300 * K),
]

READERS = [
    *(
        call(f"reading {label}", f"read graph_jobs.c 0 --network <{name}", 200 * K, 0, 8)
        for label, name in (
            ("an edge list", "edges.csv"),
            ("it gzipped", "edges.gz"),
            ("it with weights", "weights.csv --repeats sum"),
            ("it with quoted names", "names.csv"),
            ("GraphML", "edges.graphml"),
            ("GML", "edges.gml"),
            ("Pajek", "edges.net"),
            ("Matrix Market", "edges.mtx"),
        )
    ),
    call(
        "reading contacts",
        "read contact_seir 0 --contacts <contacts.txt --contacts-tick 1h",
        200 * K,
        0,
        8,
    ),
    call("reading an agent table", "read grid_jobs.c 0 --agent-table <agents.csv", 200 * K, 0, 1),
    call("reading a series", "read virus_network 0 --series recovery_chance=<series.csv", 100 * K),
    call("reading a raster", "read grid_jobs.c 0 --raster scent=<scent.asc", 500 * K),
    call("reading a pattern", f"read game_of_life 0 {SQUARE} --pattern <pattern.rle", 4 * M, 1),
]

TINY = "boids num_agents=2 --steps {n}"
COMMANDS = [
    Row("command", *row)
    for row in (
        ("statistics of reals at every tick", f"run {TINY} --stats >stats.csv", 50 * K),
        ("a trace", f"run {TINY} --trace 0", 50 * K),
        (
            "components at every tick of a growing graph",
            "run team_assembly max_downtime={n} --steps {n} --stats >stats.csv",
            4 * K,
            1000,
        ),
        ("a chart", f"run {TINY} --svg >chart.svg", 50 * K, 1000),
        ("events", "run contact_seir num_agents={n} index_cases={n} --events >events.csv", 50 * K),
        (
            "a raster",
            "run grid_jobs.c job=diffuse " + SQUARE + " --steps 1 --raster-out scent=>scent.asc",
            M,
        ),
        (
            "a picture of a grid",
            f"run sir {SQUARE} --steps 0 --picture >grid.png --picture-size {{side}}",
            M,
            8,
        ),
        (
            "a picture of agents",
            f"run boids {BIRDS} --steps 0 --picture >agents.png --picture-size {{side}}",
            M,
            30,
            1,
        ),
        ("inspecting a network", "inspect <edges.csv", 200 * K, 0, 8),
        (
            "a sweep of slight runs",
            "sweep sir grid_width=8 grid_height=8 --steps 10 --reps {n} --workers 1 --out >sweep",
            5 * K,
            4000,
        ),
    )
]

PYTHON = [
    Row("Python", *row)
    for row in (
        ("a lane, after births and deaths", "lane", M, 16, 1),
        ("assigning it", "assign", M, 16, 1),
        ("a frame, after births and deaths", "frame", M, 48, 1),
        ("a frame of nodes", "agents", M, 44),
        ("a SciPy matrix", "scipy", 300 * K, 96, 12),
        ("pickling and back", "pickle", 300 * K, 196, 12),
        ("edges from a frame", "edges", 200 * K, 48, 8),
        ("agents from a frame", "table", 200 * K, 32, 1),
        ("agents from a frame with words and gaps", "words", 200 * K, 64, 1),
        ("statistics at every tick", "series", 100 * K, 1000),
    )
]

APP = [
    Row("app", *row)
    for row in (
        ("a frame of a network", "virus_network num_agents={n}", 300 * K, 45, 7),
        ("a frame of agents", f"boids {BIRDS}", M, 18, 1),
        # A tenth of it is still too large for the viewport, which would else take a copy.
        ("a frame of a grid", f"sir {SQUARE}", 16 * M, 2),
    )
]

ROWS = [
    *GRAPHS,
    *CROWDS,
    *POPULATIONS,
    *GRIDS,
    *PLANE,
    *STATE,
    *EXPORTS,
    *READERS,
    *COMMANDS,
    *PYTHON,
    *APP,
]
