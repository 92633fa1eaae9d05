"""Reading a saved model's arrays, for the code that works on them in NumPy."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pykernel._types import Integers, Reals

if TYPE_CHECKING:
    from pykernel._container import State


def stored_array[Number: np.generic](
    state: State, name: str, dtype: type[Number]
) -> NDArray[Number]:
    """The array `name`, where it lies."""
    array: NDArray[Number] = np.asarray(state[name])
    if array.dtype != dtype:
        raise ValueError(f"{name!r} must hold {np.dtype(dtype)}, not {array.dtype}")
    return array


def stored_integers(state: State, name: str) -> Integers:
    """The same for signed integers of any width."""
    return _of_kind(state, name, "i", "integers")


def stored_reals(state: State, name: str) -> Reals:
    """The same for floats of either width."""
    return _of_kind(state, name, "f", "floats")


def _of_kind[Number: np.generic](
    state: State, name: str, kind: str, description: str
) -> NDArray[Number]:
    array: NDArray[Number] = np.asarray(state[name])
    if array.dtype.kind != kind:
        raise ValueError(f"{name!r} must hold {description}, not {array.dtype}")
    return array
