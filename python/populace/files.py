"""Data in memory as files, for the engine's readers and for other processes."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import call, encode, only_here
from ._native import lib
from .errors import InputError
from .networks import Network


class Folder:
    """Made when first needed. Without a path it is temporary, and goes with this object."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self.remove: Callable[[], object] = lambda: None

    @property
    def path(self) -> Path:
        if self._path is None:
            self._path = Path(tempfile.mkdtemp(prefix="populace-"))
            self.remove = weakref.finalize(self, only_here(shutil.rmtree), self._path, True)
        self._path.mkdir(parents=True, exist_ok=True)
        return self._path

    def add(self, name: str, write: Callable[[Path], object]) -> str:
        """Names the file after its contents, so that it replaces nothing that a study has used."""
        with tempfile.TemporaryDirectory(dir=self.path) as scratch:
            draft, digest = Path(scratch, name), hashlib.sha256()
            write(draft)
            with draft.open("rb") as file:
                while piece := file.read(1 << 20):
                    digest.update(piece)
            final = self.path / f"{draft.stem}-{digest.hexdigest()[:12]}{draft.suffix}"
            return str(draft.replace(final))

    def file_for(self, key: str, value: Any) -> str:
        """A path as it is, or else a new file with the frame, array or graph."""
        if isinstance(value, (str, os.PathLike)):
            return os.fsdecode(value)
        if isinstance(value, Network):
            return self.add(
                f"{key}.graphml",
                lambda path: call(lib.pop_network_write, value.pointer, encode(path)),
            )
        return self.add(f"{key}.csv", lambda path: _write_csv(key, value, path))


def _write_csv(key: str, value: Any, path: Path) -> None:
    import pandas as pd

    if key == "series" and not isinstance(value, pd.Series) and np.ndim(value) == 1:
        value = pd.Series(value)
    if isinstance(value, (pd.DataFrame, pd.Series)):
        frame = pd.DataFrame(value)
        if frame.index.names != [None]:
            frame = frame.reset_index()
        elif isinstance(value, pd.Series) or frame.index.dtype.kind not in "iu":
            # A frame's plain numbers are only what is left of its row numbers.
            clock = "date" if frame.index.dtype.kind == "M" else "tick"
            frame = frame.reset_index(names=clock if key in ("series", "observed") else "id")
        has_header = not isinstance(frame.columns, pd.RangeIndex)
    elif (cells := np.asarray(value)).ndim in (1, 2) and cells.dtype.kind in "biuf":
        frame, has_header = pd.DataFrame(np.atleast_2d(cells)), False
    else:
        raise InputError(f"{key} takes a path, a frame or an array, not {type(value).__name__}")
    if key in ("raster", "table") and not has_header:
        frame = frame.astype(float)  # or a first row of 0, 1, 2 might be the columns' numbers
    truths = dict.fromkeys(frame.select_dtypes("bool").columns, "Int8")
    frame.astype(truths).to_csv(path, index=False, header=has_header)
