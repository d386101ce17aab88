"""A simulation's graphs for networkx, igraph and SciPy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._native import lib
from .errors import InputError
from .tables import Table

if TYPE_CHECKING:
    import pandas as pd


def _nodes_and_direction(edges: Table) -> tuple[Table, bool]:
    if edges._kind != "graph":
        raise InputError(f"{edges._name} is a {edges._kind}, not a graph")
    with edges._sim._handle as pointer:
        directed = lib.pop_graph_directed(pointer, [edges._part])
    return Table(edges._sim, edges._definition.owner), bool(directed)


def _edge_lanes(edges: Table) -> pd.DataFrame:
    return edges.to_frame().drop(columns=["source", "target"])


def _as_lists(frame: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): column.tolist() for name, column in frame.items()}


def _as_rows(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    return frame.to_dict("records") if len(frame.columns) else [{} for _ in range(len(frame))]


def to_networkx(edges: Table) -> Any:
    import networkx as nx

    with edges._sim._handle:
        nodes, directed = _nodes_and_direction(edges)
        agents, lanes, ends = nodes.to_frame(), _edge_lanes(edges), [edges.source, edges.target]
    pairs = np.array(ends, np.uint64) if directed else np.sort(ends, axis=0).astype(np.uint64)
    repeats = len(np.unique(pairs[0] << np.uint64(32) | pairs[1])) < len(lanes)
    graph = [[nx.Graph, nx.DiGraph], [nx.MultiGraph, nx.MultiDiGraph]][repeats][directed]()
    graph.add_nodes_from(zip(agents.index.tolist(), _as_rows(agents), strict=True))
    sources, targets = (agents.index.take(end).tolist() for end in ends)
    graph.add_edges_from(zip(sources, targets, _as_rows(lanes), strict=True))
    return graph


def to_igraph(edges: Table) -> Any:
    import igraph

    with edges._sim._handle:
        nodes, directed = _nodes_and_direction(edges)
        agents = nodes.to_frame().rename(columns={"name": "lane.name"})
        return igraph.Graph(
            n=len(agents),
            edges=np.column_stack([edges.source, edges.target]).tolist(),
            directed=directed,
            vertex_attrs={"name": agents.index.tolist(), **_as_lists(agents)},
            edge_attrs=_as_lists(_edge_lanes(edges)),
        )


def to_scipy(edges: Table, weight: str | None) -> Any:
    from scipy import sparse

    with edges._sim._handle:
        nodes, directed = _nodes_and_direction(edges)
        size, rows, columns = len(nodes), edges.source, edges.target
        values = np.ones(len(rows), np.int64) if weight is None else edges[weight]
    # Repeated edges add up, which a narrow type could not hold.
    wide = values.astype(np.float64 if values.dtype.kind == "f" else np.int64)
    matrix = sparse.csr_array((wide, (rows, columns)), shape=(size, size))
    return matrix if directed else matrix + matrix.T
