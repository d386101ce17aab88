"""Networks in and out, against networkx, igraph and published files."""

import csv
import gzip
import os
from collections import Counter
from pathlib import Path

import igraph
import networkx as nx
import pytest

MODEL = Path(__file__).parent / "models" / "weighted.c"


def public(name):
    path = Path(os.environ.get("POPULACE_TEST_DATA", "absent")) / name
    if not path.exists():
        pytest.skip(f"POPULACE_TEST_DATA does not name a folder with {name}")
    return path


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def convert(populace, path, *options):
    """What the model got, as networkx reads it."""
    populace(
        "run", MODEL, "--network", path, "--steps", 0, "--network-out", "out.graphml", *options
    )
    return nx.read_graphml("out.graphml")


def weights(graph):
    ends = tuple if graph.is_directed() else frozenset
    return {ends(map(str, edge)): weight for *edge, weight in graph.edges(data="weight")}


@pytest.mark.parametrize(
    ("name", "sizes", "top", "triangles", "weight"),
    [
        ("ca-GrQc.txt", (5242, 14484, 355, 4158), ("21012", 81), 48260, None),
        (
            "asoiaf-all-edges.csv",
            (796, 2823, 1, 796),
            ("Tyrion-Lannister", 122),
            5655,
            (3, 334, 32629),
        ),
        ("raccoons-networkx.graphml", (22, 75, 1, 22), ("18", 14), 89, (4, 97855, 232799)),
        ("karate-igraph.graphml", (34, 78, 1, 34), ("n33", 17), 45, (1, 7, 231)),
        ("dolphins.gml", (62, 159, 1, 62), ("Grin", 12), 95, None),
        ("dolphins.net", (62, 159, 1, 62), ("Grin", 12), 95, None),
        ("chesapeake.mtx", (39, 170, 1, 39), ("39", 33), 194, None),
    ],
)
def test_published_files_give_their_facts(populace, name, sizes, top, triangles, weight):
    Path("packed").write_bytes(gzip.compress(public(name).read_bytes()))
    facts = populace.json("inspect", public(name))
    assert populace.json("inspect", "packed") == facts
    assert (facts["nodes"], facts["edges"], facts["components"]) == sizes[:3]
    assert (facts["top_node"], facts["max_degree"], facts["directed"]) == (*top, False)
    graph = convert(populace, "packed")
    components = [len(part) for part in nx.connected_components(graph)]
    assert (len(graph), graph.number_of_edges(), len(components), max(components)) == sizes
    assert max(graph.degree, key=lambda pair: pair[1]) == top
    assert sum(nx.triangles(graph).values()) == 3 * triangles
    found = weights(graph).values()
    assert (min(found), max(found), sum(found)) == (weight or (1, 1, sizes[1]))


def test_published_attributes_reach_a_lane(populace):
    def groups(name, column, *options):
        graph = convert(populace, public(name), "--lane", f"group={column}", *options)
        return Counter(group for _, group in graph.nodes(data="group")), graph

    counts, karate = groups("karate-igraph.graphml", "Faction", "--node-id", "name")
    assert (counts, karate.degree["John A"]) == ({1: 16, 2: 18}, 17)
    counts, dolphins = groups("dolphins.gml", "groundTruth")
    assert counts == {0: 20, 1: 42}
    assert weights(convert(populace, public("dolphins.net"))) == weights(dolphins)
    table = public("workplace_InVS_metadata.txt")
    departments = {"DSE": 34, "DMCT": 26, "DISQ": 15, "SRH": 13, "SFLE": 4}
    joined = ["--columns", "2,3", "--agent-table", table]
    counts, office = groups("workplace_InVS_tij.dat", 2, *joined)
    assert (counts, office.number_of_edges(), office.degree["804"]) == (departments, 755, 44)
    assert populace.json("inspect", table)["columns"][0]["counts"] == departments
    assert populace.json("inspect", public("chesapeake.mtx"))["duplicates"] == 0
    assert convert(populace, public("chesapeake.mtx"), "--set", "directed=true").size() == 340


@pytest.mark.parametrize("directed", [False, True])
def test_what_networkx_and_igraph_write_is_read(populace, directed):
    graph = nx.gnm_random_graph(30, 40, seed=2, directed=directed)
    graph.add_edges_from([(0, 1), (1, 0)])
    graph = nx.relabel_nodes(graph, lambda node: f"p{node}")
    graph.add_node("alone")
    for number, (a, b) in enumerate(graph.edges):
        graph.edges[a, b]["weight"] = number / 4 + 1
    other = igraph.Graph.from_networkx(graph)
    other.vs["name"] = other.vs["id"] = other.vs["_nx_name"]
    del other.vs["_nx_name"]
    other.write_pajek("i.net")
    del other.vs["id"]
    other.write_graphml("i.graphml")
    other.write_gml("i.gml")
    nx.write_graphml(graph, "n.graphml")
    nx.write_gml(graph, "n.gml")
    nx.write_pajek(graph, "n.net")
    for path in ("n.graphml", "n.gml", "n.net", "i.graphml", "i.gml", "i.net"):
        found = convert(populace, path, *(["--node-id", "name"] if path == "i.graphml" else []))
        assert (set(found), found.is_directed()) == (set(graph), directed), path
        assert weights(found) == weights(graph), path
    facts = populace.json("inspect", "n.gml")
    assert (facts["edges"], facts["directed"], facts["duplicates"]) == (graph.size(), directed, 0)
    nx.write_edgelist(graph, "n.txt")
    direction = "directed" if directed else "undirected"
    assert weights(convert(populace, "n.txt", "--direction", direction)) == weights(graph)


def test_text_stays_text(populace):
    names = ['<a b="c">&amp;', "=SUM(A1)", "Zoë, O'Neil", "two\nlines", "#1"]
    graph = nx.path_graph(names)
    nx.set_node_attributes(graph, "]]><@", "group")
    nx.write_graphml(graph, "in.graphml")
    found = convert(populace, "in.graphml")
    assert weights(found).keys() == weights(graph).keys()
    assert {group for _, group in found.nodes(data="group")} == {"]]><@"}
    other = igraph.Graph.Read_GraphML("out.graphml")
    assert (other.vcount(), other.es["weight"], set(other.vs["group"])) == (5, [1] * 4, {"]]><@"})
    populace("run", MODEL, "--network", "in.graphml", "--network-out", "out.csv")
    cells = {row[end] for row in rows("out.csv") for end in ("source", "target")}
    assert cells == {f"'{name}" if name[0] == "=" else name for name in names}
    Path("latin.csv").write_bytes(b"from,to\nZo\xeb,a\x01\n")
    assert set(convert(populace, "latin.csv")) == {"Zoë", "a\u2401"}


@pytest.mark.parametrize("settings", ["keep_rewiring=true", "directed=true", "directed=true@5"])
def test_saving_a_network_does_not_change_the_run(populace, settings):
    run = [
        "run",
        "virus_network",
        "--set",
        "average_node_degree=2",
        "--set",
        "virus_spread_chance=0.4",
    ]
    run += ["--set", "initial_outbreak_size=30"]
    generated = [*run, "--set", "num_agents=500"]
    start = [*generated, "--steps", 0, *([] if "@" in settings else ["--set", settings])]
    populace(*start, "--network-out", "n.graphml")
    populace(*start, "--network-out", "n.csv", "--agents", "a.csv")
    assert "cannot hold" in populace(*start, "--network-out", "n.csv").stderr
    assert nx.number_of_isolates(nx.read_graphml("n.graphml")) > 20
    assert len(rows("n.csv")) == igraph.Graph.Read_GraphML("n.graphml").ecount() == 500

    def series(*command):
        state_hash = populace.json(*command, "--set", settings, "--stats", "s.csv")["state_hash"]
        return state_hash, rows("s.csv")

    expected = series(*generated)
    assert len({row["infected"] for row in expected[1]}) > 10
    assert series(*run, "--network", "n.graphml") == expected
    assert series(*run, "--network", "n.csv", "--agent-table", "a.csv") == expected


def test_given_lanes_reach_a_device_and_a_checkpoint(populace):
    Path("n.csv").write_text("from,to\n" + "".join(f"p{i},p{i + 1}\n" for i in range(40)))
    Path("a.csv").write_text("id,state,timer\np7,infected,x\np8,resistant,y\nq,susceptible,y\n")
    run = ["run", "virus_network", "--set", "virus_check_frequency=9"]
    given = [*run, "--network", "n.csv", "--agent-table", "a.csv"]
    expected = populace.json(*given)["state_hash"]
    assert populace.json(*given, "--device", "opencl")["state_hash"] == expected
    populace(*given, "--steps", 0, "--save", "saved")
    assert populace.json(*run, "--resume", "saved")["state_hash"] == expected
    populace(*run, "--resume", "saved", "--steps", 0, "--agents", "b.csv", "--network-out", "m.csv")
    people = {row["id"]: (row["state"], row["timer"]) for row in rows("b.csv")}
    assert (people["p7"], people["q"]) == (("INFECTED", "x"), ("SUSCEPTIBLE", "y"))
    assert rows("m.csv")[0]["source"] == "p0"


def test_columns_are_never_guessed(populace):
    Path("tij.dat").write_text("20 1 2\n40 2 3\n")
    assert "--columns" in populace.refusal("run", MODEL, "--network", "tij.dat")
    Path("fifth.csv").write_text("Source,Target,layer,id,weight\na,b,1,0,30\n")
    assert weights(convert(populace, "fifth.csv")) == {frozenset("ab"): 30}


def test_inspect_says_what_is_unmatched(populace):
    Path("n.csv").write_text("from,to,minutes\na,b,5\nb,c,\n")
    Path("a.csv").write_text("id,group,age\na,x,30\nd,y,40\n")
    facts = populace.json("inspect", "n.csv", "--agent-table", "a.csv")
    assert (facts["only_in_table"], facts["only_in_network"]) == (1, 2)
    assert facts["edge_attributes"][0]["missing"] == 1
    text = populace("inspect", "n.csv", "--agent-table", "a.csv", "--model", MODEL).stdout
    for words in (
        "group fills node.group",
        "takes column age",
        "takes column minutes",
        "network: b, c",
    ):
        assert words in text
    assert "group fills node.group" in populace("inspect", "a.csv", "--model", MODEL).stdout


def test_each_table_has_its_population(populace, probe):
    Path("w.csv").write_text("who,mood\nakela,calm\nraksha,calm\n")
    Path("s.csv").write_text("id,weight\n5,1\n6,2\n7,3\n8,4\n")
    assert "--population wolf or sheep" in populace.refusal("run", probe, "--agent-table", "s.csv")
    wolves = ["--id-column", "who", "--agent-table", "w.csv", "--population", "wolf"]
    sheep = ["--agent-table", "s.csv", "--population", "sheep"]
    populace("run", probe, *wolves, *sheep, "--lane", "sheep.id=", "--agents", "a.csv")
    found = [(row["id"], row["mood"] or row["weight"]) for row in rows("a.csv")]
    assert found == [("akela", "CALM"), ("raksha", "CALM"), *zip("5678", "1234", strict=True)]
    assert ".graphml or .csv" in populace.refusal("run", probe, "--network-out", "n.gml")
