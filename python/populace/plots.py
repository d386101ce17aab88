"""Figures through matplotlib. Each function draws on `ax`, or on a new figure, and returns it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy as np

from ._calls import CData, call, create, decode
from ._native import ffi, lib
from .errors import InputError
from .tables import Array

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def _axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def plot_series(
    runs: pd.DataFrame | Sequence[pd.DataFrame],
    stats: str | Sequence[str] | None = None,
    *,
    band: tuple[float, float] = (0.05, 0.95),
    label: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Statistics by tick, from one frame that `run` gave or from several.

    Several runs give their median, in a band between two quantiles.
    """
    import pandas as pd

    together = runs if isinstance(runs, pd.DataFrame) else pd.concat(runs)
    names = [stats] if isinstance(stats, str) else list(stats or together.columns)
    if unknown := set(names) - set(together.columns):
        known = ", ".join(together.columns)
        raise InputError(f"there is no statistic {min(unknown)!r}; choose from {known}")
    ax = _axes(ax)
    for name in names:
        by_tick = together[name].groupby(level="tick")
        middle = by_tick.median()
        (line,) = ax.plot(middle.index, middle, label=f"{name}, {label}" if label else name)
        if len(together) > len(middle):
            low, high = (by_tick.quantile(quantile) for quantile in band)
            ax.fill_between(middle.index, low, high, color=line.get_color(), alpha=0.25, lw=0)
    ax.set_xlabel("tick")
    ax.legend()
    return ax


def _copy(pointer: CData, count: int, dtype: type) -> Array:
    size = count * np.dtype(dtype).itemsize
    return np.frombuffer(ffi.buffer(pointer, size), dtype).copy()


def _layers(snapshot: CData, kind: str) -> list[CData]:
    layers = getattr(snapshot, f"{kind}_layers")
    return [layers[i] for i in range(getattr(snapshot, f"{kind}_layer_count"))]


def _palette(layer: CData) -> Array:
    rgba = np.array([layer.palette.swatches[i].rgba for i in range(layer.palette.count)], ">u4")
    return rgba.view(np.uint8).reshape(-1, 4) / 255


def _draw_grid(ax: Axes, snapshot: CData, layer: CData) -> None:
    cells = _copy(layer.colors, layer.rows * layer.columns, np.uint8).reshape(layer.rows, -1)
    colors = (_palette(layer) * 255).round().astype(np.uint8)[cells]
    if layer.form & lib.POP_HEXAGONS:  # as bricks: odd rows lie half a cell to the right
        colors = np.pad(colors.repeat(2, axis=1), ((0, 0), (0, 1), (0, 0)))
        colors[1::2] = np.roll(colors[1::2], 1, axis=1)
    ax.imshow(colors, extent=(0, snapshot.width, snapshot.height, 0), zorder=0)


def _draw_scale(ax: Axes, layer: CData) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    ramp = layer.palette
    scale = ScalarMappable(Normalize(ramp.low, ramp.high), ListedColormap(_palette(layer)))
    ax.figure.colorbar(scale, ax=ax, location="bottom", label=decode(ramp.lane))


def _places(layer: CData) -> Array:
    return np.column_stack([_copy(axis, layer.slots, np.float32) for axis in (layer.x, layer.y)])


def _draw_edges(ax: Axes, snapshot: CData, layer: CData) -> None:
    from matplotlib.collections import LineCollection

    ends = [_copy(end, layer.count, np.uint32) for end in (layer.sources, layer.targets)]
    lines: Any = _places(snapshot.agent_layers[layer.agent_layer])[np.column_stack(ends)]
    colors: Any = _palette(layer)[_copy(layer.colors, layer.count, np.uint8)]
    ax.add_collection(LineCollection(lines, colors=colors, linewidths=0.5, zorder=1))


def _draw_agents(ax: Axes, layer: CData) -> None:
    places = _places(layer)
    shown = ~np.isnan(places).any(axis=1)
    colors = _palette(layer)[_copy(layer.colors, layer.slots, np.uint8)[shown]]
    size = np.clip(8000 / max(layer.living, 1), 0.5, 25)
    ax.scatter(places[shown, 0], places[shown, 1], s=size, c=colors, linewidths=0, zorder=2)


def _draw_cohorts(ax: Axes, layer: CData) -> None:
    counts = _copy(layer.values[lib.POP_COUNT_LANE], layer.rows, np.int64)
    totals = np.bincount(_copy(layer.colors, layer.rows, np.uint8), counts, layer.palette.count)
    names = [decode(layer.palette.swatches[i].name) for i in range(layer.palette.count)]
    ax.bar(names, totals, color=_palette(layer))
    ax.set_ylabel("members")


def _draw_world(ax: Axes, snapshot: CData) -> None:
    from matplotlib.patches import Patch

    grids, edges, agents = (_layers(snapshot, kind) for kind in ("grid", "edge", "agent"))
    for layer in grids:
        _draw_grid(ax, snapshot, layer)
    for layer in edges:
        _draw_edges(ax, snapshot, layer)
    for layer in agents:
        _draw_agents(ax, layer)
    for layer in [*grids, *agents]:
        if layer.palette.numeric:
            _draw_scale(ax, layer)
    heights = (snapshot.height, 0) if snapshot.y_down else (0, snapshot.height)
    ax.set(xlim=(0, snapshot.width), ylim=heights, aspect="equal")
    keys = [
        Patch(facecolor=color, edgecolor="gray", label=decode(layer.palette.swatches[i].name))
        for layer in [*agents, *edges, *grids]
        if not layer.palette.numeric
        for i, color in enumerate(_palette(layer))
    ]
    if keys:
        ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def plot_state(pointer: CData, title: str, ax: Axes | None) -> Axes:
    with ExitStack() as cleanup:
        layout = create("pop_layout", lib.pop_layout_create, pointer)
        cleanup.callback(lib.pop_layout_free, layout)
        call(lib.pop_layout_settle, layout)
        snapshot = create("pop_snapshot", lib.pop_snapshot_create, pointer)
        cleanup.callback(lib.pop_snapshot_free, snapshot)
        call(lib.pop_snapshot_refresh, snapshot, layout)
        ax = _axes(ax)
        if snapshot.grid_layer_count or snapshot.agent_layer_count:
            _draw_world(ax, snapshot)
        else:
            for layer in _layers(snapshot, "cohort"):
                _draw_cohorts(ax, layer)
        ax.set_title(f"{title}, tick {snapshot.tick}")
    return ax
