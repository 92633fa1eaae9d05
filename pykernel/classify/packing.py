"""Packing a linear model into the 16-bit table that serves it.

The weights are read a block of terms at a time, so that no table of floats need ever be whole.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._batches import batches
from pykernel.classify.calibration import Calibration
from pykernel.classify.linear import Terms

LARGEST_STEP = 32767


class Weights(Protocol):
    @property
    def bias(self) -> NDArray[Any]:
        """(classes,)"""

    def weights_of(self, terms: Terms) -> NDArray[Any]:
        """(terms, classes)"""


class Centred(NamedTuple):
    """The same decisions, with scores that sum to zero over the classes."""

    model: Weights

    @property
    def bias(self) -> NDArray[Any]:
        return np.asarray(self.model.bias - self.model.bias.mean())

    def weights_of(self, terms: Terms) -> NDArray[Any]:
        weights = self.model.weights_of(terms)
        n_classes = weights.shape[1]
        means = weights @ np.full(n_classes, 1 / n_classes, weights.dtype)  # `mean` is slower
        return np.asarray(weights - means[:, None])


def blocks_of(model: Weights, n_terms: int) -> Iterator[tuple[slice, NDArray[Any]]]:
    """Runs of terms, each with its weights."""
    for terms in batches(n_terms, len(model.bias)):
        yield terms, model.weights_of(terms)


def pack(
    model: Weights, n_terms: int, calibration: Calibration, prior: NDArray[np.float64]
) -> dict[str, Any]:
    """The tables of csrc/core/classify/linear_model.hpp."""
    largest = max(float(np.abs(weights).max()) for _, weights in blocks_of(model, n_terms))
    step = largest / LARGEST_STEP or 1.0
    packed = np.zeros(n_terms * len(prior) + _core.WEIGHT_PADDING, np.int16)
    table = packed[: -_core.WEIGHT_PADDING].reshape(n_terms, len(prior))
    for terms, weights in blocks_of(model, n_terms):
        table[terms] = np.rint(weights / step)
    return {
        "weights": packed,
        "scale": np.array([calibration.slope * step]),
        "bias": calibration.slope * model.bias.astype(np.float64),
        "shift": np.array([calibration.offset, calibration.lean]),
        "prior": prior,
    }
