"""A trained CRF."""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._sparse import Csr
from pykernel.sequence.lattice import forward_backward


def decode_names(text: Any, ends: Any) -> list[str]:
    whole, stops = bytes(text), np.asarray(ends).tolist()
    spans = zip([0, *stops], stops, strict=False)
    return [_decode(whole[start:end]) for start, end in spans]


def _decode(name: bytes) -> str:
    try:
        return name.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # CRFsuite's names may be any bytes
        return name.decode("utf-8", "backslashreplace")


class CRFTagger:
    """Immutable; threads may share it. csrc/core/sequence/crf_model.hpp describes the tables."""

    def __init__(self, tables: dict[str, Any], labels: tuple[Any, ...], *, strict: bool) -> None:
        self.tables, self.labels, self._strict = tables, labels, strict
        self._core = _core.CrfModel(tables, labels, strict)
        self.tag, self.marginals = self._core.tag, self._core.marginals
        scores = np.asarray(tables["transitions"]).reshape(len(labels) + 1, -1)
        self.chain = scores[:-1, :-1], scores[-1, :-1], scores[:-1, -1]  # as `viterbi` takes them
        self.weights = Csr.from_state(tables, len(labels))

    def emissions(self, sequence: Iterable[Any] | _core.Items) -> NDArray[np.float64]:
        stride = max(-(-len(self.labels) // 4) * 4, 1)
        rows = np.frombuffer(self._core.emissions(sequence)).reshape(-1, stride)
        return rows[:, : len(self.labels)]

    def probability(self, emissions: NDArray[np.float64], labels: Iterable[Any]) -> float:
        labels = list(labels)
        if len(labels) != len(emissions):
            raise ValueError(f"the sequence has {len(emissions)} steps but {len(labels)} labels")
        if unknown := set(labels).difference(self.labels):
            raise ValueError(f"the model has no label {unknown.pop()!r}")
        if not labels:
            return 1.0
        transitions, start, end = self.chain
        path = np.array([*map(self.labels.index, labels)])
        score = emissions[range(len(path)), path].sum() + transitions[path[:-1], path[1:]].sum()
        _, log_z = forward_backward(emissions, *self.chain)
        return min(math.exp(start[path[0]] + score + end[path[-1]] - log_z), 1.0)

    def names(self) -> list[str]:
        return decode_names(self.tables["names"], self.tables["name_ends"])

    def feature_weights(self) -> dict[tuple[Any, Any], float]:
        names = self.names() or range(self.weights.height)
        features = np.repeat(np.arange(self.weights.height), np.diff(self.weights.indptr))
        entries = features.tolist(), self.weights.indices.tolist(), self.weights.data.tolist()
        return {(names[f], self.labels[j]): weight for f, j, weight in zip(*entries, strict=True)}

    def transition_weights(self) -> dict[tuple[Any, Any], float]:
        labels = (*self.labels, None)
        pairs = ((before, after) for before in labels for after in labels)
        scores = np.asarray(self.tables["transitions"]).tolist()
        return {pair: score for pair, score in zip(pairs, scores, strict=True) if score != 0}

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = {name: np.asarray(table) for name, table in self.tables.items()}
        return partial(type(self), strict=self._strict), (arrays, self.labels)
