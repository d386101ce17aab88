"""Frames and arrays as the CSV files that a scenario's keys read, with nothing left to guess."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ._calls import call, encode
from ._native import ffi, lib
from .errors import InputError

_MATRICES = ("raster", "pattern", "table")
_TIMED = ("series", "observed")


def has_header(value: object) -> bool:
    return isinstance(value, pd.DataFrame) and not isinstance(value.columns, pd.RangeIndex)


def _as_pandas(key: str, value: Any) -> pd.DataFrame | pd.Series[Any]:
    if isinstance(value, (pd.DataFrame, pd.Series)):
        return value
    if np.ndim(value) not in (1, 2):
        raise InputError(f"{key} takes a path, a frame or an array, not {type(value).__name__}")
    if np.ndim(value) == 2:
        return pd.DataFrame(value)
    return pd.Series(value) if key in _TIMED else pd.DataFrame(np.ma.atleast_2d(value))


def _index_heading(key: str, value: pd.DataFrame | pd.Series[Any]) -> str | None:
    """For an index without a name. None where it holds only what is left of the row numbers."""
    kind, alone = value.index.dtype.kind, value.ndim == 1 or value.shape[1:] == (1,)
    if key in _TIMED and (alone or kind not in "iu"):
        return "date" if kind == "M" else "tick"
    if key == "agent-table" and has_header(value) and value.index.is_unique:
        return ""  # the reader takes it for the ids, unless a column has them
    return "id" if value.ndim == 1 or kind not in "iu" else None


def _with_index(key: str, value: pd.DataFrame | pd.Series[Any]) -> pd.DataFrame:
    frame = pd.DataFrame(value)
    if frame.index.names == [None]:
        heading = _index_heading(key, value)
        return frame if heading is None or heading in frame else frame.reset_index(names=heading)
    return frame.reset_index([name for name in frame.index.names if name not in frame])


def _plain(column: pd.Series[Any]) -> pd.Series[Any]:
    """Whole numbers as such, since the ids 1.0 and 1 would not match."""
    if column.dtype.kind not in "bf":
        return column
    numbers = column.dropna().astype(float)
    is_whole = ((numbers % 1 == 0) & (numbers.abs() <= 2**53)).all()
    return column.astype("Int64") if is_whole else column


def _is_adjacency(frame: pd.DataFrame) -> bool:
    return len(frame) > 2 and frame.index.equals(frame.columns)


def _is_bare_numbers(column: pd.Series[Any]) -> bool:
    if column.dtype.kind == "i":
        return not column.hasnans
    return column.dtype == np.float64 and bool(np.isfinite(column).all())


def _write(frame: pd.DataFrame, path: Path, **form: Any) -> None:
    """The engine writes numbers ten times sooner than pandas."""
    columns = [column for _, column in frame.items()]
    if frame.empty or not all(map(_is_bare_numbers, columns)):
        frame.to_csv(path, index=False, **form)
        return
    fields = [
        {"wholes": ffi.from_buffer("int64_t[]", np.ascontiguousarray(column, np.int64))}
        if column.dtype.kind == "i"
        else {"reals": ffi.from_buffer("double[]", np.ascontiguousarray(column))}
        for column in columns
    ]
    header = frame.head(0).to_csv(index=False, **form).encode()
    table = ffi.new("python_column[]", fields)
    call(lib.python_write_numbers, encode(path), header, table, len(columns), len(frame))


def write_csv(key: str, value: Any, path: Path) -> None:
    given = _as_pandas(key, value)
    frame = pd.DataFrame(given)
    if key == "network" and _is_adjacency(frame):
        raise InputError(
            "give an adjacency matrix as scipy.sparse.csr_array(matrix), "
            "and edges as a frame with the columns source and target"
        )
    if key in _MATRICES and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        # As floats, or a first row of 0, 1, 2 might be the columns' numbers.
        _write(frame.astype(float), path, header=False, na_rep="NA")
        return
    frame = _with_index(key, given)
    header = not isinstance(frame.columns, pd.RangeIndex)
    plain = pd.DataFrame({n: _plain(column) for n, (_, column) in enumerate(frame.items())})
    plain.columns = frame.columns
    # Unquoted, a row whose id starts with # would be a comment.
    _write(plain, path, header=header, quoting=csv.QUOTE_NONNUMERIC)
