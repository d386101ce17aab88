"""Frames and arrays as the CSV files that a scenario's keys read, with nothing left to guess."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ._calls import CData, call, encode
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
        # The reader takes a column with no heading for the ids, unless another has them.
        return None if "id" in value else ""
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
    is_whole = ((numbers == np.trunc(numbers)) & (numbers.abs() <= 2**53)).all()
    return column.astype("Int64") if is_whole else column


def _is_adjacency(frame: pd.DataFrame) -> bool:
    return len(frame) > 2 and frame.index.equals(frame.columns)


def _array(kind: str, values: Any, dtype: type) -> CData:
    return ffi.from_buffer(f"{kind}[]", np.ascontiguousarray(values, dtype))


def _field(word: str) -> bytes:
    """Quotes make a line several times slower to read, so a plain word has none."""
    return (word if word.isidentifier() else '"' + word.replace('"', '""') + '"').encode()


def _as_words(column: pd.Series[Any]) -> dict[str, CData] | None:
    if pd.api.types.infer_dtype(column) not in ("string", "categorical"):
        return None
    codes, distinct = column.factorize()
    words = np.asarray(distinct, object)
    if pd.api.types.infer_dtype(words) != "string":
        return None
    fields = [_field(word) for word in words]
    return {
        "wholes": _array("int64_t", codes, np.int64),
        "words": ffi.from_buffer(b"".join(fields)),
        "ends": _array("int64_t", np.cumsum([0, *map(len, fields)]), np.int64),
    }


def _as_native(column: pd.Series[Any]) -> dict[str, CData] | None:
    """The members of a python_column, or None for values such as dates."""
    kind, values = column.dtype.kind, None
    if kind == "i" or (kind == "u" and not (column >= 2**63).any()):
        values = {"wholes": _array("int64_t", column.fillna(0), np.int64)}
    elif column.dtype in (np.float32, np.float64):
        reals = _array("double", column, np.float64)
        values = {"reals": reals, "single": column.dtype == np.float32}
    elif kind == "O":
        values = _as_words(column)
    return values and {**values, "missing": _array("bool", column.isna(), np.bool_)}


def _write(frame: pd.DataFrame, path: Path, **form: Any) -> None:
    """The engine writes numbers and words several times sooner than pandas."""
    columns = [_as_native(column) for _, column in frame.items()]
    if frame.empty or not all(columns):
        frame.to_csv(path, index=False, **form)
        return
    header = frame.head(0).to_csv(index=False, **form).encode()
    # A row of nothing but gaps would be a blank line.
    gap = form.get("na_rep", '""' if frame.isna().any().all() else "").encode()
    table = ffi.new("python_column[]", columns)
    call(lib.python_write_columns, encode(path), header, gap, table, len(columns), len(frame))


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
    columns = {n: _plain(column) for n, (_, column) in enumerate(frame.items())}
    plain = pd.DataFrame(columns, copy=False)
    plain.columns = frame.columns
    # Unquoted, a row whose id starts with # would be a comment.
    _write(plain, path, header=header, quoting=csv.QUOTE_NONNUMERIC)
