"""Graphs of networkx and igraph, and SciPy's sparse matrices, as the engine's networks."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import CData, Owned, c_text, c_texts, create
from ._native import ffi, lib
from .errors import InputError


@dataclass
class _Listed:
    nodes: Sequence[Hashable]
    ends: NDArray[Any]
    """A row for each edge, with two indices into `nodes`."""
    directed: bool
    node_columns: dict[Any, Any]
    edge_columns: dict[Any, Any]


def _by_column(rows: Iterable[dict[Any, Any]]) -> dict[Any, Any]:
    rows = list(rows)
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _from_networkx(graph: Any) -> _Listed:
    numbers = {node: number for number, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return _Listed(
        list(numbers),
        np.array([numbers[node] for edge in edges for node in edge[:2]]).reshape(-1, 2),
        graph.is_directed(),
        _by_column(graph.nodes.values()),
        _by_column(edge[2] for edge in edges),
    )


def _from_igraph(graph: Any) -> _Listed:
    columns = {name: graph.vs[name] for name in graph.vs.attributes()}
    return _Listed(
        columns.pop("name", range(graph.vcount())),
        np.array(graph.get_edgelist()).reshape(-1, 2),
        graph.is_directed(),
        columns,
        {name: graph.es[name] for name in graph.es.attributes()},
    )


def _from_scipy(matrix: Any) -> _Listed:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix is square, and this has shape {matrix.shape}")
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    directed, cells = bool((rows != rows.T).nnz), rows.tocoo()
    kept = directed | (cells.row <= cells.col)
    ends = np.column_stack([cells.row[kept], cells.col[kept]])
    return _Listed(range(matrix.shape[0]), ends, directed, {}, {"weight": cells.data[kept]})


def _listed(graph: object) -> _Listed | None:
    """Whoever has such an object has imported its library already."""
    if (networkx := sys.modules.get("networkx")) and isinstance(graph, networkx.Graph):
        return _from_networkx(graph)
    if (igraph := sys.modules.get("igraph")) and isinstance(graph, igraph.Graph):
        return _from_igraph(graph)
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(graph):
        return _from_scipy(graph)
    return None


class _Memory:
    """What a struct's pointers lead to."""

    def __init__(self) -> None:
        self._kept: list[CData] = []

    def keep(self, data: CData) -> CData:
        self._kept.append(data)
        return data

    def array(self, c_type: str, values: Any, dtype: type) -> CData:
        return self.keep(ffi.from_buffer(f"{c_type}[]", np.ascontiguousarray(values, dtype)))

    def texts(self, texts: Iterable[str]) -> CData:
        return self.keep(c_texts(texts))[0]

    def attribute(self, name: object, values: Any) -> dict[str, CData]:
        import pandas as pd

        fields = {"name": self.keep(c_text(str(name)))}
        column = pd.Series(values, dtype=object if isinstance(values, list) else None)
        kind = pd.api.types.infer_dtype(column, skipna=True)
        if kind in ("integer", "boolean"):
            wholes = column.where(column.notna(), np.iinfo(np.int64).min)
            if (wholes <= np.iinfo(np.int64).max).all():
                return {**fields, "wholes": self.array("int64_t", wholes, np.int64)}
        if kind in ("floating", "mixed-integer-float", "integer", "empty"):
            reals = column.where(column.notna(), np.nan)
            return {**fields, "reals": self.array("double", reals, np.float64)}
        codes, labels = pd.factorize(column.map(str, na_action="ignore"), sort=True)
        fields["codes"] = self.array("uint32_t", codes.astype(np.uint32), np.uint32)
        return {**fields, "labels": self.texts(labels), "label_count": len(labels)}

    def attributes(self, columns: dict[Any, Any]) -> CData:
        fields = [self.attribute(name, values) for name, values in columns.items()]
        return self.keep(ffi.new("pop_attribute[]", fields))


class Network:
    """The engine's copy of a graph, and the graph's own nodes by the names that the copy has."""

    def __init__(self, listed: _Listed) -> None:
        self.nodes = {str(node): node for node in listed.nodes}
        if len(self.nodes) < len(listed.nodes):
            raise InputError('two nodes have the same name as text, as 1 and "1" do; relabel them')
        memory = _Memory()
        fields = {
            "node_count": len(listed.nodes),
            "edge_count": len(listed.ends),
            "sources": memory.array("uint32_t", listed.ends[:, 0], np.uint32),
            "targets": memory.array("uint32_t", listed.ends[:, 1], np.uint32),
            "mutual": memory.array("bool", np.full(len(listed.ends), not listed.directed), bool),
            "names": memory.texts(self.nodes),
            "directed": listed.directed,
            "node_attributes": memory.attributes(listed.node_columns),
            "edge_attributes": memory.attributes(listed.edge_columns),
            "node_attribute_count": len(listed.node_columns),
            "edge_attribute_count": len(listed.edge_columns),
        }
        given = ffi.new("pop_network *", fields)
        self.pointer = create("pop_network", lib.pop_network_from_listed, given)
        self.owned = Owned(self.pointer, lib.pop_network_free)


def as_network(value: object) -> Network | None:
    """None for anything but a graph."""
    listed = _listed(value)
    return Network(listed) if listed else None
