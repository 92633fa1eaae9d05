"""A trained CRF."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from pykernel import _core
from pykernel._sparse import Csr
from pykernel._stored import stored_array
from pykernel._types import Doubles, MatrixLike
from pykernel.sequence.lattice import forward_backward

if TYPE_CHECKING:
    from collections.abc import Buffer

    from numpy.typing import NDArray

    from pykernel._container import Tables

    type Table = Buffer | NDArray[np.generic]

# One sequence. Each step is a list of its features' names, or a dict of their values.
type Steps = Iterable[Iterable[object]] | _core.Items


def decode_names(text: Table, ends: Table) -> list[str]:
    """Names from their UTF-8, end to end: b"xyz" with the ends 1 and 3 is "x" and "yz"."""
    whole = bytes(text)
    stops = np.asarray(ends).tolist()
    spans = zip([0, *stops], stops, strict=False)
    return [_decode(whole[start:end]) for start, end in spans]


def _decode(name: bytes) -> str:
    try:
        return name.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # CRFsuite's names may be any bytes
        return name.decode("utf-8", "backslashreplace")


class ChainScores(NamedTuple):
    """The scores that do not depend on the features, in the order in which `viterbi` takes them."""

    transitions: Doubles  # (from, to)
    start: Doubles
    end: Doubles


class CRFTagger:
    """Immutable; threads may share it. csrc/core/sequence/crf_model.hpp has an example's tables."""

    def __init__(self, tables: Tables, labels: tuple[Any, ...], *, strict: bool) -> None:
        self.tables = tables
        self.labels = labels
        self._strict = strict
        self._core = _core.CrfModel(tables, labels, strict)
        self.tag = self._core.tag
        self.marginals = self._core.marginals
        scores = self._transition_scores()
        self.chain = ChainScores(scores[:-1, :-1], start=scores[-1, :-1], end=scores[:-1, -1])
        self.weights = Csr.from_state(tables, len(labels))

    def emissions(self, sequence: Steps) -> Doubles:
        """(steps, labels) scores of named features."""
        stride = self._core.stride or 1  # NumPy cannot reshape to rows of no labels
        padded = np.frombuffer(self._core.emissions(sequence)).reshape(-1, stride)
        return padded[:, : len(self.labels)]

    def matrix_emissions(self, matrix: MatrixLike) -> Doubles:
        """(steps, labels) scores of a matrix that has one row a step."""
        rows = Csr.of(matrix).checked()
        if rows.width != self.weights.height:
            raise ValueError(f"X has {rows.width} columns, but the CRF has {self.weights.height}")
        product = rows.to_matrix() @ self.weights.to_matrix()
        return np.asarray(product.toarray(), np.float64)

    def probability(self, emissions: Doubles, labels: Iterable[Hashable]) -> float:
        """P(labels | sequence) = exp(score) / Z."""
        labels = list(labels)
        if len(labels) != len(emissions):
            raise ValueError(f"the sequence has {len(emissions)} steps but {len(labels)} labels")
        unknown = set(labels).difference(self.labels)
        if unknown:
            raise ValueError(f"the model has no label {unknown.pop()!r}")
        if not labels:
            return 1.0
        transitions, start, end = self.chain
        path = np.array(list(map(self.labels.index, labels)))
        inner_score = emissions[range(len(path)), path].sum()
        inner_score += transitions[path[:-1], path[1:]].sum()
        score = start[path[0]] + inner_score + end[path[-1]]
        _, log_z = forward_backward(emissions, *self.chain)
        return min(math.exp(score - log_z), 1.0)

    def names(self) -> list[str]:
        """The features' names; none if they are a matrix's columns."""
        return decode_names(self.tables["names"], self.tables["name_ends"])

    def feature_weights(self) -> dict[tuple[Any, Any], float]:
        """{(feature, label): weight}."""
        weights = self.weights
        names = self.names() or range(weights.height)
        rows = np.repeat(np.arange(weights.height), np.diff(weights.indptr))
        entries = zip(rows.tolist(), weights.indices.tolist(), weights.data.tolist(), strict=True)
        return {(names[row], self.labels[column]): weight for row, column, weight in entries}

    def transition_weights(self) -> dict[tuple[Any, Any], float]:
        """{(from, to): weight}, without zeros. None is the start or the end."""
        labels = (*self.labels, None)
        pairs = ((before, after) for before in labels for after in labels)
        scores = self._transition_scores().ravel().tolist()
        return {pair: score for pair, score in zip(pairs, scores, strict=True) if score != 0}

    def _transition_scores(self) -> Doubles:
        """(labels + 1)², where the last label stands before and after each sequence."""
        scores = stored_array(self.tables, "transitions", np.float64)
        return scores.reshape(len(self.labels) + 1, -1)

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[object, ...]]:
        arrays = {name: np.asarray(table) for name, table in self.tables.items()}
        return partial(type(self), strict=self._strict), (arrays, self.labels)
