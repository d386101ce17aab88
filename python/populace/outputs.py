"""A simulation's files and figures. A file appears whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from ._calls import CData, Path, c_text, call, create, encode, file_path, find, whole
from ._native import ffi, lib
from .errors import InputError, StateError
from .plots import plot_state

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._handle import Handle
    from .model import Model
    from .running import Series

Size: TypeAlias = int | tuple[int, int] | None


class Outputs:
    """The part of Simulation that writes and draws."""

    model: Model
    _handle: Handle
    _series: Series | None

    def save(self, path: Path) -> None:
        """Writes a checkpoint, from which Simulation(model, resume=path) goes on bit for bit."""
        with self._handle as pointer:
            call(lib.pop_sim_save, pointer, _destination(path))

    def write_network(self, path: Path, graph: str | None = None) -> None:
        """Writes a graph, by default the first: GraphML if the name ends in .graphml, else CSV."""
        model = self.model._pointer
        part = lib.pop_model_part(model, lib.POP_GRAPH_PART, 0)
        if part == lib.POP_NONE:
            raise InputError(f"{self.model.id} has no graph")
        if graph is not None:
            arguments = (model, lib.POP_GRAPH_PART, encode(graph))
            part = find(ffi.new("uint32_t *"), lib.pop_model_find_part, *arguments)
        with self._handle as pointer:
            self._handle.unshare()
            call(lib.python_write_graph, _destination(path), pointer, [part])

    def write_raster(self, path: Path, lane: str | None = None) -> None:
        """Writes a grid's lane, by default the first of states, as an ESRI ASCII raster."""
        found = ffi.new("pop_lane *")
        find(found, lib.pop_model_find_grid_lane, self.model._pointer, c_text(lane))
        with self._handle as pointer:
            self._handle.unshare()
            call(lib.python_write_raster, _destination(path), pointer, found[0])

    def write_chart(self, path: Path) -> None:
        """Draws `series` as SVG."""
        with self._handle:
            if not (series := self._series):
                raise StateError("there are no statistics to draw; call run first")
            call(lib.python_write_chart, _destination(path), self.model._pointer, series.samples)

    def write_picture(self, path: Path, size: Size = None) -> None:
        """Draws the present state as a PNG, of one side or of a width and a height in pixels."""
        with self._handle as pointer:
            self._handle.unshare()
            call(lib.pop_sim_write_picture, pointer, _destination(path), _picture_options(size))

    @contextmanager
    def film(
        self, folder: Path, size: Size = None, color_range: tuple[float, float] | None = None
    ) -> Iterator[Film]:
        """Gives a `with` block a Film. `color_range` fixes the colours of a grid of numbers."""
        options = ffi.new("pop_film_options *", {"picture": _picture_options(size)[0]})
        if color_range is not None:
            options.low, options.high = color_range
            if not options.low < options.high:
                raise InputError(f"color_range must go from low to high, not {color_range}")
        with self._handle as pointer:  # which keeps the simulation from closing before its film
            made = create("pop_film", lib.pop_film_create, pointer, _destination(folder), options)
            film = Film(self._handle, made)
            try:
                yield film
            finally:
                lib.pop_film_free(made)
                film._pointer = ffi.NULL

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the present state with matplotlib."""
        with self._handle as pointer:
            self._handle.unshare()
            return plot_state(pointer, self.model.title, ax)


class Film:
    """A folder of numbered PNGs of one run, with a steady layout and camera."""

    def __init__(self, handle: Handle, pointer: CData) -> None:
        self._handle = handle
        self._pointer = pointer

    def add_frame(self) -> None:
        """Draws the present state."""
        with self._handle:
            if not self._pointer:
                raise StateError("the film has ended")
            self._handle.unshare()
            call(lib.pop_film_add_frame, self._pointer)


def _destination(path: Path) -> bytes:
    """Absolute, since the engine takes - for standard output."""
    return encode(os.path.join(os.getcwd(), file_path(path)))


def _picture_options(size: Size) -> CData:
    options = ffi.new("pop_picture_options *", lib.pop_picture_options_default())
    if size is not None:
        sides = size if isinstance(size, (tuple, list)) else (size, size)
        options.width, options.height = (whole("size", side, 32) for side in sides)
    return options
