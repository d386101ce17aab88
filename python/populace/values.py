"""What a user assigns to a lane, in the lane's type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError


def _state_numbers(lane: str, names: NDArray[Any], states: Sequence[str]) -> NDArray[Any]:
    labels, where = np.unique(names, return_inverse=True)
    numbers = {state.upper(): n for n, state in enumerate(states)}
    numbers |= {state: n for n, state in enumerate(states)}
    codes = [numbers.get(label, numbers.get(label.upper())) for label in labels.tolist()]
    if None in codes:
        unknown = str(labels[codes.index(None)])
        raise InputError(f"{lane} has no state {unknown!r}; choose from {', '.join(states)}")
    return np.array(codes, np.int64)[where].reshape(names.shape)


def cast_exactly(
    lane: str, values: ArrayLike, dtype: np.dtype[Any], states: Sequence[str] = ()
) -> NDArray[Any]:
    """Changes no whole number, and takes states by name. `lane` is for messages."""
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise InputError(f"{lane} has no missing values; fill the masked ones")
    given = np.asarray(values)
    if given.dtype.kind == "O":
        given = np.array(given.tolist())
    if given.dtype.kind in "UO" and states:
        given = _state_numbers(lane, given.astype(str), states)
    if given.dtype.kind not in "biuf":
        raise InputError(f"{lane} holds numbers, not {given.dtype}")
    with np.errstate(all="ignore"):
        cast = given.astype(dtype, copy=False)
    if cast is not given:
        wrong = np.isinf(cast) != np.isinf(given) if dtype.kind == "f" else cast != given
        if wrong.any():
            raise InputError(f"{lane} is {dtype} and cannot hold {given[wrong][0]}")
    return cast
