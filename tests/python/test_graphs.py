import io
import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import populace
import pytest
from scipy import sparse


def pairs(graph):
    return {edge if graph.is_directed() else frozenset(edge) for edge in graph.edges()}


def test_networkx_comes_back_with_its_own_nodes():
    graph = nx.grid_2d_graph(3, 4)
    graph.add_nodes_from(["alone", 7, "8"])
    graph.add_edge(7, "8")
    sim = populace.Simulation("virus_network", network=graph)
    for each in (sim, pickle.loads(pickle.dumps(sim))):
        back = each.contacts.to_networkx()
        assert type(back) is nx.Graph
        assert set(back) == set(graph)
        assert pairs(back) == pairs(graph)
        assert list(dict(back.nodes(data="state")).values()).count("INFECTED") == 3


def test_a_directed_graph_stays_directed():
    graph = nx.gnp_random_graph(30, 0.2, seed=1, directed=True)
    edges = populace.Simulation("virus_network", network=graph).contacts
    assert pairs(edges.to_networkx()) == pairs(graph)
    assert (edges.to_scipy() != nx.to_scipy_sparse_array(graph)).nnz == 0
    assert set(edges.to_igraph().get_edgelist()) == pairs(graph)


def test_attributes_become_lanes():
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {5: "RECOVERED"}, "state")
    nx.set_node_attributes(graph, nx.circular_layout(graph), "pos")
    sim = populace.Simulation("contact_seir", network=graph, lane={"group": "club"}, index_cases=0)
    people = sim.person.to_frame()
    assert people.group.to_dict() == dict(graph.nodes(data="club"))
    assert people.state[people.state != "SUSCEPTIBLE"].to_dict() == {5: "RECOVERED"}
    assert (sim.contacts.to_scipy("weight") != nx.to_scipy_sparse_array(graph)).nnz == 0
    assert "pos" in sim.report


def test_every_form_of_a_graph_gives_the_run_of_its_file(tmp_path, hash_of):
    graph = nx.Graph()
    graph.add_nodes_from(range(60))
    graph.add_edges_from(sorted(nx.connected_watts_strogatz_graph(60, 4, 0.3, seed=1).edges))
    frame = pd.DataFrame(list(graph.edges), columns=["source", "target"])
    frame.to_csv(tmp_path / "edges.csv", index=False)
    expected = hash_of("virus_network", "--network", tmp_path / "edges.csv", "--steps", 30)
    forms = [graph, igraph.Graph(list(graph.edges)), nx.to_scipy_sparse_array(graph), frame]
    for form in [*forms, tmp_path / "edges.csv"]:
        sim = populace.Simulation("virus_network", network=form)
        sim.step(30)
        assert sim.state_hash == expected, type(form)


def test_a_study_gets_the_same_graph():
    graph = nx.les_miserables_graph()
    graph.add_node("Nobody")
    sim = populace.Simulation("contact_seir", network=graph)
    sim.step(10)
    results = populace.sweep("contact_seir", network=graph, steps=10)
    assert list(results.runs.state_hash) == [sim.state_hash]


def test_igraph_names_its_vertices():
    graph = igraph.Graph.Formula("ann-bob-cat, dan")
    back = populace.Simulation("virus_network", network=graph).contacts.to_igraph()
    assert back.vs["name"] == ["ann", "bob", "cat", "dan"]
    assert back.get_edgelist() == graph.get_edgelist()


def test_loops_and_repeats_are_dropped_and_reported():
    sim = populace.Simulation("virus_network", network=nx.MultiGraph([(0, 1), (1, 0), (2, 2)]))
    assert (len(sim.node), len(sim.contacts)) == (3, 1)
    assert "loop" in sim.report


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.Graph([(1, "1")]), "same name"),
        (nx.Graph(), "no nodes"),
        (sparse.csr_array(np.ones((2, 3))), "square"),
        (object(), "takes a path"),
    ],
)
def test_a_graph_that_is_refused(graph, message):
    with pytest.raises(populace.InputError, match=message):
        populace.Simulation("virus_network", network=graph)


def test_a_frame_of_agents_and_parquet():
    people = pd.DataFrame({"group": ["b", "a", "b"]}, index=pd.Index([10, 20, 30], name="id"))
    sim = populace.Simulation("contact_seir", agent_table=people, mean_degree=2)
    for frame in (sim.run(3), sim.agents(), sim.contacts.to_frame()):
        pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(frame.to_parquet())), frame)
    assert sim.agents().group.to_dict() == people.group.to_dict()


def test_a_frame_for_each_population():
    tables = {"sheep": pd.DataFrame({"energy": [1.5, 2.5]}), "wolf": pd.DataFrame({"energy": [7]})}
    sim = populace.Simulation("predator_prey", agent_table=tables)
    assert (sim.sheep.energy.tolist(), sim.wolf.energy.tolist()) == ([1.5, 2.5], [7])


def test_a_series_joins_a_graph_by_its_index():
    groups = pd.Series({2: "a", 1: "b", 0: "c"}, name="group")
    sim = populace.Simulation("contact_seir", network=nx.path_graph(3), agent_table=groups)
    assert sim.agents().group.to_dict() == groups.to_dict()
