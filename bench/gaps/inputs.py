"""Input files of a given number of rows, by name."""

import gzip
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from math import isqrt
from pathlib import Path


def pairs(count: int) -> Iterator[tuple[int, int]]:
    """Edges among count / 4 nodes numbered from 1, of which the first few are hubs."""
    draw, nodes = random.Random(1).random, count // 4
    for _ in range(count):
        yield 1 + int(nodes * draw() ** 4), 1 + int(nodes * draw())


def nodes(count: int) -> range:
    return range(1, count // 4 + 1)


def graphml(count: int) -> Iterable[str]:
    return chain(
        ['<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="undirected">'],
        (f'<node id="n{node}"/>' for node in nodes(count)),
        (f'<edge source="n{a}" target="n{b}"/>' for a, b in pairs(count)),
        ["</graph></graphml>"],
    )


def gml(count: int) -> Iterable[str]:
    return chain(
        ["graph ["],
        (f"node [ id {node} ]" for node in nodes(count)),
        (f"edge [ source {a} target {b} ]" for a, b in pairs(count)),
        ["]"],
    )


def raster(count: int) -> Iterable[str]:
    side, draw = isqrt(count), random.Random(1).random
    head = [f"ncols {side}", f"nrows {side}", "xllcorner 0", "yllcorner 0", "cellsize 1"]
    return chain(head, (" ".join(f"{draw():.4f}" for _ in range(side)) for _ in range(side)))


def pattern(count: int) -> Iterable[str]:
    side = isqrt(count)
    return [f"x = {side}, y = {side}", *["2bo" * (side // 3) + "$"] * (side - 1), "o!"]


def rows(head: str, form: str) -> Callable[[int], Iterable[str]]:
    """`form` may use the row's number i, a pair's ends a and b, a real number and a time."""
    return lambda count: chain(
        [head.format(count=count, nodes=count // 4)],
        (
            form.format(i=i, a=a, b=b, real=b / count, time=20 * (i * 7919 % 4001 + 1))
            for i, (a, b) in enumerate(pairs(count))
        ),
    )


MATRIX_HEAD = "%%MatrixMarket matrix coordinate pattern general\n{nodes} {nodes} {count}"
FILES: dict[str, Callable[[int], Iterable[str]]] = {
    "edges.csv": rows("source,target", "{a},{b}"),
    "edges.gz": rows("source,target", "{a},{b}"),
    "weights.csv": rows("source,target,weight", "{a},{b},{real:.6f}"),
    "names.csv": rows("source,target", '"person {a}","person {b}"'),
    "edges.graphml": graphml,
    "edges.gml": gml,
    "edges.net": rows("*Vertices {nodes}\n*Edges", "{a} {b}"),
    "edges.mtx": rows(MATRIX_HEAD, "{a} {b}"),
    "contacts.txt": rows("t i j", "{time} {a} {b}"),
    "agents.csv": rows("id,wealth,found", "{i},{real:.6f},{a}"),
    "series.csv": rows("tick,recovery_chance", "{i},{real:.6f}"),
    "scent.asc": raster,
    "pattern.rle": pattern,
}


def made(folder: Path, name: str, count: int) -> Path:
    path = folder / f"{count}-{name}"
    if not path.exists():
        data = ("\n".join(FILES[name](count)) + "\n").encode()
        path.write_bytes(gzip.compress(data, 1) if path.suffix == ".gz" else data)
    return path
