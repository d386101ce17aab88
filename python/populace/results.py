"""A study's tables as frames."""

from __future__ import annotations

import json
import pathlib
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._calls import Path, file_path
from .errors import InputError
from .files import Folder
from .plots import plot_series

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

# Hex digits could otherwise pass for a number.
_COLUMN_TYPES = {"point": "str", "baseline": "str", "state_hash": "str", "seed": "uint64"}


class Results:
    """The folder of a finished sweep or search, also one that the command line wrote."""

    def __init__(self, folder: Path | Folder) -> None:
        if not isinstance(folder, Folder):
            path = pathlib.Path(file_path(folder)).absolute()
            if not (path / "runs.csv").is_file():
                raise InputError(f"{folder} holds no finished study")
            folder = Folder(path)
        self._folder = folder

    @property
    def folder(self) -> pathlib.Path:
        """Where the files are. A temporary one goes with this object."""
        return self._folder.path

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run: its point, seed, status and measures."""
        return self._read("runs")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each point: means, intervals and differences from the baseline."""
        return self._read("summary")

    @cached_property
    def series(self) -> pd.DataFrame:
        """The statistics by point, replicate and tick."""
        return self._read("series").set_index(["point", "replicate", "tick"])

    @cached_property
    def search(self) -> pd.DataFrame:
        """A row for each point that a search tried."""
        return self._read("search")

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """What was run: the version, the model, the inputs and the plan."""
        return dict(json.loads((self.folder / "manifest.json").read_text("utf-8")))

    def plot(
        self,
        stats: str | Sequence[str] | None = None,
        *,
        band: tuple[float, float] = (0.05, 0.95),
        ax: Axes | None = None,
    ) -> Axes:
        """Each point's median by tick, in a band between two quantiles of its replicates."""
        factors = self.runs.columns[1 : list(self.runs.columns).index("replicate")]
        levels = self.runs.drop_duplicates("point").set_index("point")[factors].astype(str)
        for point, runs in self.series.groupby(level="point", sort=False):
            label = ", ".join(f"{id}={levels.at[str(point), id]}" for id in factors)
            ax = plot_series(runs, stats, band=band, label=label, ax=ax)
        if ax is None:
            raise InputError("no run has a series")
        return ax

    def _read(self, table: str) -> pd.DataFrame:
        import pandas as pd

        path = self.folder / f"{table}.csv"
        if not path.exists():
            raise InputError(f"this study has no {table}")
        # Before 3.1, pandas by default gets the last digit of some numbers wrong.
        release = tuple(map(int, pd.__version__.split(".")[:2]))
        exactly: dict[str, Any] = {"float_precision": "round_trip"} if release < (3, 1) else {}
        return pd.read_csv(
            path,
            dtype=_COLUMN_TYPES,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            **exactly,
        )

    def __repr__(self) -> str:
        return f"<populace.Results of {self.manifest['runs_done']} runs in {self.folder}>"
