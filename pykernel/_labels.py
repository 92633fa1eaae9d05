"""Labels as class numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def encode_labels(labels: Any, count: int) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The sorted classes, and each of `count` labels as an index into them."""
    given = labels if hasattr(labels, "dtype") else np.array(list(labels), object)
    values = np.asarray(given)
    if values.shape != (count,):
        raise ValueError(f"expected {count} labels, one a row, but their shape is {values.shape}")
    if values.dtype == object:
        values = _typed(values.tolist())
    if values.dtype.kind == "f" and not (np.isfinite(values) & (values == values.round())).all():
        raise ValueError("labels must name classes, but some are missing (NaN) or fractional")
    classes, numbers = np.unique(values, return_inverse=True)
    return classes, numbers.astype(np.int32)


def from_json(value: Any) -> Any:
    """Labels as they were before saving, which turned their tuples into lists."""
    return tuple(map(from_json, value)) if isinstance(value, list) else value


def _typed(labels: list[Any]) -> NDArray[Any]:
    """NumPy would quietly turn a mix of types into strings."""
    types = set(map(type, labels))
    for family in (str, (int, float, np.integer, np.floating, np.bool_)):
        if all(issubclass(each, family) for each in types):
            return np.array(labels)
    names = " and ".join(sorted(each.__name__ for each in types))
    raise ValueError(f"labels must be all str or all numbers, with none missing, not {names}")


def likeliest(labels: Sequence[Any], probabilities: list[float]) -> tuple[Any, float]:
    """A label and its probability. A tie goes to the first."""
    best = max(probabilities)
    return labels[probabilities.index(best)], best
