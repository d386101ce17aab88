"""The files that the engine writes of a simulation. Each appears whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from ._calls import CData, Path, c_text, call, create, encode, file_path, find, whole
from ._native import ffi, lib
from .errors import InputError, StateError

if TYPE_CHECKING:
    from .simulation import Simulation

Size: TypeAlias = int | tuple[int, int] | None


def destination(path: Path) -> bytes:
    """Absolute, since the engine takes - for standard output."""
    return encode(os.path.join(os.getcwd(), file_path(path)))


def write_network(sim: Simulation, path: Path, graph: str | None) -> None:
    model = sim.model._pointer
    part = lib.pop_model_part(model, lib.POP_GRAPH_PART, 0)
    if part == lib.POP_NONE:
        raise InputError(f"{sim.model.id} has no graph")
    if graph is not None:
        arguments = (model, lib.POP_GRAPH_PART, encode(graph))
        part = find(ffi.new("uint32_t *"), lib.pop_model_find_part, *arguments)
    with sim._handle as pointer:
        sim._handle.unshare()
        call(lib.python_write_graph, destination(path), pointer, [part])


def write_raster(sim: Simulation, path: Path, name: str | None) -> None:
    lane = ffi.new("pop_lane *")
    find(lane, lib.pop_model_find_grid_lane, sim.model._pointer, c_text(name))
    with sim._handle as pointer:
        sim._handle.unshare()
        call(lib.python_write_raster, destination(path), pointer, lane[0])


def write_chart(sim: Simulation, path: Path) -> None:
    with sim._handle:
        if not (series := sim._series):
            raise StateError("there are no statistics to draw; call run first")
        call(lib.python_write_chart, destination(path), sim.model._pointer, series.samples)


def _picture_options(size: Size) -> CData:
    options = ffi.new("pop_picture_options *", lib.pop_picture_options_default())
    if size is not None:
        sides = size if isinstance(size, (tuple, list)) else (size, size)
        options.width, options.height = (whole("size", side, 32) for side in sides)
    return options


def write_picture(sim: Simulation, path: Path, size: Size) -> None:
    with sim._handle as pointer:
        sim._handle.unshare()
        call(lib.pop_sim_write_picture, pointer, destination(path), _picture_options(size))


class Film:
    """Numbered pictures of one run, with a steady layout and camera."""

    def __init__(self, sim: Simulation, pointer: CData) -> None:
        self._sim = sim
        self._pointer = pointer

    def add_frame(self) -> None:
        """Draws the present state."""
        with self._sim._handle:
            if not self._pointer:
                raise StateError("the film has ended")
            self._sim._handle.unshare()
            call(lib.pop_film_add_frame, self._pointer)


@contextmanager
def film(
    sim: Simulation, folder: Path, size: Size, color_range: tuple[float, float] | None
) -> Iterator[Film]:
    options = ffi.new("pop_film_options *", {"picture": _picture_options(size)[0]})
    if color_range is not None:
        options.low, options.high = color_range
        if not options.low < options.high:
            raise InputError(f"color_range must go from low to high, not {color_range}")
    with sim._handle as pointer:  # which keeps the simulation from closing before its film
        made = Film(
            sim, create("pop_film", lib.pop_film_create, pointer, destination(folder), options)
        )
        try:
            yield made
        finally:
            lib.pop_film_free(made._pointer)
            made._pointer = ffi.NULL
