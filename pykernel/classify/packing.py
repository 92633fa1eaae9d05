"""Packing a linear model into the 16-bit table that serves it.

The weights are read a block of terms at a time, so that no table of floats need ever be whole.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pykernel import _core
from pykernel._batches import batches
from pykernel._types import Reals
from pykernel.classify.linear import Weights
from pykernel.classify.scorer import LinearScorer

if TYPE_CHECKING:
    from pykernel._container import Tables
    from pykernel.classify.dense import DensePart
    from pykernel.features.compiled import CompiledVectorizer

LARGEST_STEP = np.iinfo(np.int16).max


def blocks_of(model: Weights, n_terms: int) -> Iterator[tuple[slice, Reals]]:
    """Runs of terms, each with its weights."""
    for terms in batches(n_terms, len(model.bias)):
        yield terms, model.weights_of(terms)


def pack(
    vectorizer: CompiledVectorizer,
    model: Weights,
    slope: float = 1.0,
    dense: DensePart | None = None,
) -> LinearScorer:
    """A scorer that gives `slope` times the model's scores.

    csrc/core/classify/linear_scorer.hpp works through an example of the tables.
    """
    n_terms = vectorizer.n_terms
    n_outputs = len(model.bias)
    largest = max(float(np.abs(weights).max()) for _, weights in blocks_of(model, n_terms))
    step = largest / LARGEST_STEP or 1.0

    padded = np.zeros(n_terms * n_outputs + _core.WEIGHT_PADDING, np.int16)
    table = padded[: -_core.WEIGHT_PADDING].reshape(n_terms, n_outputs)
    for terms, weights in blocks_of(model, n_terms):
        table[terms] = np.rint(weights / step)
    tables: Tables = {
        "weights": padded,
        "scale": np.array([slope * step]),
        "bias": slope * model.bias.astype(np.float64),
    }
    if dense is None:
        return LinearScorer(vectorizer, tables)
    dimensions = dense.vectors.dimensions
    padding = -dimensions % _core.VECTOR_LANES
    rows = np.pad(slope * dense.model.weights[:dimensions].T, ((0, 0), (0, padding)))
    if dense.polarity:
        tables["feature_weights"] = slope * dense.model.weights[dimensions].astype(np.float64)
    tables["dense_weights"] = np.ascontiguousarray(rows, np.float32)
    tables["bias"] = slope * (model.bias + dense.model.bias).astype(np.float64)
    return LinearScorer(vectorizer, tables, dense.vectors, dense.polarity)
