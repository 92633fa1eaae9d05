"""A linear-chain conditional random field, for any labels and features."""

import math
from collections.abc import Callable, Collection, Iterable
from itertools import chain, zip_longest
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel import _core
from pykernel._checks import require_choice, require_collection, require_not_negative
from pykernel._estimator import Estimator
from pykernel._labels import from_json
from pykernel._sparse import Csr
from pykernel.sequence.crf_examples import ExampleReader, Examples, LabelSequences
from pykernel.sequence.crf_tagger import CRFTagger
from pykernel.sequence.lattice import as_lengths, best_paths, forward_backward, split_steps, viterbi
from pykernel.sequence.training import FORBIDDEN, LEARNT, Settings, watching

DEFAULT_ITERATIONS = {"lbfgs": 1000, "perceptron": 20}


class CRF(Estimator):
    """Tags each step of a sequence. Once fitted, threads may share it.

    A step is a list of feature names, or a dict whose values are numbers, booleans, strings, or
    more lists and dicts: `{"length": 3, "word": "the", "suffix": ["e", "he"]}` has the features
    `length` = 3, and `word:the`, `suffix:e` and `suffix:he` = 1. Alternatively X is a sparse
    matrix with one row a step, divided into sequences by `lengths`.

    Parameters
    ----------
    c1, c2 : L-BFGS minimises -log likelihood + c1 · Σ |weight| + c2 · Σ weight².
    algorithm : "lbfgs", or "perceptron": averaged, quicker, without penalties or threads, and
        with probabilities that mean little.
    max_iterations : by default 1,000 for L-BFGS and 20 for the perceptron.
    tolerance : L-BFGS stops when ten iterations gain less than this share of the objective.
    all_pairs : give each feature a weight for every label, not only those that it was seen with.
    forbidden : pairs (from, to) of labels that may not follow each other. None stands for the
        start or the end of a sequence.
    n_jobs : threads for L-BFGS. Their number changes the order of sums, and so the last digits.

    >>> steps = [{"word": "in"}, {"word": "Paris", "capital": True}]
    >>> crf = CRF(c2=0.1).fit([steps], [["O", "PLACE"]])
    >>> crf.predict([[{"word": "to"}, {"word": "Rome", "capital": True}]])
    [['O', 'PLACE']]
    """

    def __init__(
        self,
        c1: float = 0,
        c2: float = 1,
        *,
        algorithm: str = "lbfgs",
        max_iterations: int | None = None,
        tolerance: float = 1e-5,
        all_pairs: bool = False,
        forbidden: Collection[tuple[Any, Any]] = (),
        n_jobs: int | None = 1,
    ) -> None:
        self.c1 = c1
        self.c2 = c2
        self.algorithm = algorithm
        self.max_iterations = max_iterations
        self.tolerance = tolerance
        self.all_pairs = all_pairs
        self.forbidden = forbidden
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Iterable[Any] | None = None,
        lengths: ArrayLike | None = None,
        progress: Callable[[int, float], object] | None = None,
    ) -> Self:
        """Learn from sequences X and their label sequences y, or from pairs of the two in X.

        Each is read once, so generators will do. With `lengths`, y has one label a row of X.
        `progress(iteration, objective)` is called after each iteration.
        """
        settings = self._settings()
        examples = (
            _matrix_examples(X, y, lengths) if _is_matrix(X) else _read_examples(X, y, lengths)
        )
        for label in filter(_core.is_missing, examples.labels):
            raise ValueError(f"a label is missing: it is {label}")
        shape = examples.rows.width, len(examples.labels)
        pairs = Csr.of(np.ones(shape, bool) if self.all_pairs else examples.pair_sums())
        tables = examples.train(pairs, self._transitions(examples), settings, watching(progress))
        self._tagger = CRFTagger(tables, examples.labels, strict=True)
        self._takes_matrix = examples.names is None
        return self

    def predict(self, X: Any, lengths: ArrayLike | None = None) -> list[list[Any]]:
        """Each sequence's likeliest labels. Ties go to the first in `classes_`."""
        tagger = self._tagger_for(X, lengths)
        if not self._takes_matrix:
            return [*map(tagger.tag, X)]
        emissions, sizes = self._emissions(X), as_lengths(lengths, X.shape[0])
        path, _ = viterbi(emissions, *tagger.chain, lengths=sizes)
        return split_steps([tagger.labels[label] for label in path.tolist()], sizes)

    def predict_one(self, sequence: Any) -> list[Any]:
        return self.predict(sequence if _is_matrix(sequence) else (sequence,))[0]

    def predict_proba(self, X: Any, lengths: ArrayLike | None = None) -> list[NDArray[np.float64]]:
        """For each sequence, (steps, labels) marginals, in the order of `classes_`."""
        tagger = self._tagger_for(X, lengths)
        if self._takes_matrix:
            emissions, sizes = self._emissions(X), as_lengths(lengths, X.shape[0])
        else:
            parts = [*map(tagger.emissions, X)]
            emissions = np.concatenate([np.empty((0, len(tagger.labels))), *parts])
            sizes = np.array([*map(len, parts)], int)
        return split_steps(forward_backward(emissions, *tagger.chain, lengths=sizes)[0], sizes)

    def predict_marginals(
        self, X: Any, lengths: ArrayLike | None = None
    ) -> list[list[dict[Any, float]]]:
        """The same, with a dict from label to probability for each step."""
        tagger = self._tagger_for(X, lengths)
        if not self._takes_matrix:
            return [*map(tagger.marginals, X)]
        return [
            [dict(zip(tagger.labels, row, strict=True)) for row in marginals.tolist()]
            for marginals in self.predict_proba(X, lengths)
        ]

    def probability(self, sequence: Any, labels: Iterable[Any]) -> float:
        """P(labels | sequence)."""
        return self._tagger_for(sequence).probability(self._emissions(sequence), labels)

    def n_best(self, sequence: Any, n: int = 10) -> list[tuple[list[Any], float]]:
        """The `n` likeliest label sequences with their probabilities; all, if there are fewer."""
        tagger, emissions = self._tagger_for(sequence), self._emissions(sequence)
        _, log_z = forward_backward(emissions, *tagger.chain)
        return [
            ([tagger.labels[label] for label in path], math.exp(score - log_z))
            for path, score in best_paths(emissions, *tagger.chain, n=n)
        ]

    def score(self, X: Any, y: Iterable[Any], lengths: ArrayLike | None = None) -> float:
        """The share of steps tagged rightly."""
        predicted = chain.from_iterable(self.predict(X, lengths))
        truth = y if lengths is not None else chain.from_iterable(y)
        return float(np.mean([a == b for a, b in zip(predicted, truth, strict=True)]))

    @property
    def classes_(self) -> list[Any]:
        """The labels, in the order in which training met them."""
        self._require_fitted()
        return list(self._tagger.labels)

    @property
    def feature_weights_(self) -> dict[tuple[Any, Any], float]:
        """{(feature, label): weight}, without zeros. A matrix's features are its columns."""
        self._require_fitted()
        return self._tagger.feature_weights()

    @property
    def transition_weights_(self) -> dict[tuple[Any, Any], float]:
        """{(from, to): weight}, without zeros. None is the start or the end; -inf is forbidden."""
        self._require_fitted()
        return self._tagger.transition_weights()

    def _settings(self) -> Settings:
        require_choice("algorithm", self.algorithm, DEFAULT_ITERATIONS)
        require_collection("forbidden", self.forbidden)
        limit = self.max_iterations
        return Settings(
            DEFAULT_ITERATIONS[self.algorithm] if limit is None else limit,
            c1=require_not_negative("c1", self.c1),
            c2=require_not_negative("c2", self.c2),
            tolerance=require_not_negative("tolerance", self.tolerance),
            perceptron=self.algorithm == "perceptron",
            n_jobs=self.n_jobs,
        )

    def _transitions(self, examples: Examples) -> NDArray[np.uint8]:
        numbers = {label: number for number, label in enumerate((*examples.labels, None))}
        counts = examples.transition_counts()
        kinds = np.full(counts.shape, LEARNT, np.uint8)
        for before, after in self.forbidden:
            if before not in numbers or after not in numbers:
                continue  # a fold of the data may lack a rare label
            if counts[numbers[before], numbers[after]]:
                raise ValueError(f"{before!r} → {after!r} is forbidden, but the labels take it")
            kinds[numbers[before], numbers[after]] = FORBIDDEN
        return kinds

    def _tagger_for(self, X: Any, lengths: ArrayLike | None = None) -> CRFTagger:
        self._require_fitted()
        if _is_matrix(X) != self._takes_matrix or not (self._takes_matrix or lengths is None):
            form = "a sparse matrix" if self._takes_matrix else "named features, with no lengths"
            raise TypeError(f"this CRF takes what it was fitted on: {form}")
        return self._tagger

    def _emissions(self, steps: Any) -> NDArray[np.float64]:
        if not self._takes_matrix:
            return self._tagger.emissions(steps)
        rows, weights = Csr.of(steps).checked(), self._tagger.weights
        if rows.width != weights.height:
            raise ValueError(f"X has {rows.width} columns, but the CRF has {weights.height}")
        return np.asarray((rows.to_matrix() @ weights.to_matrix()).toarray(), np.float64)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_tagger")

    def _state(self) -> dict[str, Any]:
        self._require_fitted()
        return {
            "params": self.get_params(deep=False) | {"forbidden": list(self.forbidden)},
            "labels": self._tagger.labels,
            "takes_matrix": self._takes_matrix,
            "tables": self._tagger.tables,
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        crf = cls(**state["params"] | {"forbidden": from_json(state["params"]["forbidden"])})
        crf._tagger = CRFTagger(state["tables"], from_json(state["labels"]), strict=True)
        crf._takes_matrix = state["takes_matrix"]
        return crf

    def __getstate__(self) -> Any:
        return vars(self)  # unlike a file, a pickle can hold labels of any type

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state)


def _is_matrix(X: Any) -> bool:
    return hasattr(X, "tocsr")


def _read_examples(X: Any, y: Iterable[Any] | None, lengths: ArrayLike | None) -> Examples:
    if lengths is not None:
        raise TypeError("lengths go only with a sparse matrix")
    reader = ExampleReader(strict=True)
    for sequence, labels in X if y is None else zip_longest(X, y):
        if sequence is None or labels is None:
            raise ValueError("X and y must have as many sequences as each other")
        reader.append(sequence, labels)
    return reader.examples()


def _matrix_examples(X: Any, y: Iterable[Any] | None, lengths: ArrayLike | None) -> Examples:
    if y is None:
        raise TypeError("a matrix needs labels y")
    rows, sequences = Csr.of(X).checked(), y.tolist() if isinstance(y, np.ndarray) else list(y)
    if lengths is not None or (
        len(sequences) == rows.height and not isinstance(sequences[0], list)
    ):
        sizes = as_lengths(lengths, rows.height)
        if sizes.sum() != len(sequences) or (sizes < 0).any():
            raise ValueError("lengths must not be negative and must sum to the number of labels")
        sequences = split_steps(sequences, sizes)
    labels = LabelSequences()
    for sequence in sequences:
        labels.append(list(sequence))
    return Examples.of(rows, labels)
