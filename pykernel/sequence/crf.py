"""A linear-chain conditional random field, for any labels and features."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from pykernel import _core
from pykernel._checks import require_choice, require_collection, require_not_negative
from pykernel._estimator import Estimator
from pykernel._labels import from_json
from pykernel._sparse import Csr
from pykernel._types import Doubles, Reals
from pykernel.sequence.crf_input import Labels, Matrix, Pair, is_matrix, read_examples
from pykernel.sequence.crf_tagger import CRFTagger, Steps
from pykernel.sequence.lattice import as_lengths, best_paths, forward_backward, split_steps, viterbi
from pykernel.sequence.training import Progress, Settings, watching

if TYPE_CHECKING:
    from pykernel._container import State

# Set by judgement. L-BFGS should meet its tolerance first; the perceptron may never settle, so its
# limit trades time against fit.
DEFAULT_ITERATIONS = {"lbfgs": 1000, "perceptron": 20}


class CRF(Estimator):
    """Tags each step of a sequence. Once fitted, threads may share it.

    A step is a list of feature names, or a dict whose values are numbers, booleans, strings, or
    more lists and dicts: `{"length": 3, "word": "the", "suffix": ["e", "he"]}` has the features
    `length` = 3, and `word:the`, `suffix:e` and `suffix:he` = 1. Alternatively X is a sparse
    matrix with one row a step, divided into sequences by `lengths`.

    Parameters
    ----------
    c1 : float, default=0
        The L1 penalty, which sets weights to exactly zero and so makes the model smaller.
        L-BFGS minimises -log likelihood + c1 · Σ |weight| + c2 · Σ weight².
    c2 : float, default=1
        The L2 penalty. Raise it if the model fits its training data far better than new data.
    algorithm : {"lbfgs", "perceptron"}, default="lbfgs"
        The perceptron is averaged. It is quicker, has no penalties or threads, and gives
        probabilities that mean little.
    max_iterations : int, default=None
        The most iterations to run. None is 1,000 for L-BFGS and 20 for the perceptron.
    tolerance : float, default=1e-5
        L-BFGS stops when ten iterations gain less than this share of the objective.
    all_pairs : bool, default=False
        Give each feature a weight for every label, not only those that it was seen with.
    forbidden : collection of (label, label), default=()
        Pairs (from, to) of labels that may not follow each other. None stands for the start or
        the end of a sequence.
    n_jobs : int or None, default=1
        Threads for L-BFGS, or -1 for every core. Their number changes the order of sums, and so
        the last digits.

    Attributes
    ----------
    classes_ : list
        The labels, in the order in which training met them.
    feature_weights_ : dict
        {(feature, label): weight}, without zeros.
    transition_weights_ : dict
        {(from, to): weight}, without zeros.

    References
    ----------
    Lafferty, McCallum and Pereira (2001), "Conditional random fields: probabilistic models for
    segmenting and labeling sequence data". The averaged perceptron is from Collins (2002),
    "Discriminative training methods for hidden Markov models".

    Examples
    --------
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
        forbidden: Collection[tuple[Hashable, Hashable]] = (),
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
        X: Iterable[Steps] | Iterable[Pair] | Matrix,
        y: Iterable[Labels] | Labels | None = None,
        lengths: ArrayLike | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from labelled sequences. Each is read once, so generators will do.

        Parameters
        ----------
        X : iterable of sequences, or sparse matrix
            Sequences of steps, or a matrix with one row a step. Without `y`, pairs of a sequence
            and its labels.
        y : iterable, default=None
            Each sequence's labels; with `lengths`, one label for each row of X. A label is any
            hashable value but None, and there may be 1,000 different ones.
        lengths : array-like of int, default=None
            Only for a matrix: the rows in each sequence. None makes them all one sequence.
        progress : callable, default=None
            `progress(iteration, objective)` is called after each iteration.

        Returns
        -------
        CRF
            This model, fitted.
        """
        settings = self._settings()
        examples = read_examples(X, y, lengths)
        for label in examples.labels:
            if _core.is_missing(label):
                raise ValueError(f"a label is missing: it is {label}")

        if self.all_pairs:
            pairs = Csr.of(np.ones((examples.rows.width, len(examples.labels)), bool))
        else:
            pairs = Csr.of(examples.pair_sums())
        transitions = examples.transition_kinds(self.forbidden)
        tables = examples.train(pairs, transitions, settings, watching(progress))
        self._tagger = CRFTagger(tables, examples.labels, strict=True)
        self._takes_matrix = examples.names is None
        return self

    def predict(
        self, X: Iterable[Steps] | Matrix, lengths: ArrayLike | None = None
    ) -> list[list[Any]]:
        """Find each sequence's likeliest labels, by Viterbi.

        Parameters
        ----------
        X : iterable of sequences, or sparse matrix
            In the form that `fit` was given. Features that training did not see are ignored.
        lengths : array-like of int, default=None
            Only for a matrix: the rows in each sequence. None makes them all one sequence.

        Returns
        -------
        list of list
            A label for each step of each sequence. Ties go to the first in `classes_`.
        """
        if not is_matrix(X):
            tagger = self._tagger_for_names(lengths)
            return list(map(tagger.tag, X))
        tagger = self._tagger_for_matrix()
        emissions = tagger.matrix_emissions(X)
        sizes = as_lengths(lengths, len(emissions))
        path, _ = viterbi(emissions, *tagger.chain, lengths=sizes)
        labels = [tagger.labels[number] for number in path.tolist()]
        return split_steps(labels, sizes)

    def predict_one(self, sequence: Steps | Matrix) -> list[Any]:
        """Find one sequence's likeliest labels.

        Parameters
        ----------
        sequence : iterable of steps, or sparse matrix
            One sequence, with its steps in the form that `fit` was given.

        Returns
        -------
        list
            A label for each step.
        """
        batch = sequence if is_matrix(sequence) else (sequence,)
        return self.predict(batch)[0]

    def predict_proba(
        self, X: Iterable[Steps] | Matrix, lengths: ArrayLike | None = None
    ) -> list[Reals]:
        """Find each label's probability at each step, given the whole sequence.

        Parameters
        ----------
        X : iterable of sequences, or sparse matrix
            In the form that `fit` was given. Features that training did not see are ignored.
        lengths : array-like of int, default=None
            Only for a matrix: the rows in each sequence. None makes them all one sequence.

        Returns
        -------
        list of ndarray of shape (steps, labels)
            Each sequence's marginals, with columns in the order of `classes_`.
        """
        if is_matrix(X):
            tagger = self._tagger_for_matrix()
            emissions = tagger.matrix_emissions(X)
            sizes = as_lengths(lengths, len(emissions))
        else:
            tagger = self._tagger_for_names(lengths)
            parts = list(map(tagger.emissions, X))
            no_steps = np.empty((0, len(tagger.labels)))  # gives an empty batch its shape
            emissions = np.concatenate([no_steps, *parts])
            sizes = np.array(list(map(len, parts)), int)
        marginals, _ = forward_backward(emissions, *tagger.chain, lengths=sizes)
        return split_steps(marginals, sizes)

    def predict_marginals(
        self, X: Iterable[Steps] | Matrix, lengths: ArrayLike | None = None
    ) -> list[list[dict[Any, float]]]:
        """Give the probabilities of `predict_proba` as dicts.

        Parameters
        ----------
        X : iterable of sequences, or sparse matrix
            In the form that `fit` was given. Features that training did not see are ignored.
        lengths : array-like of int, default=None
            Only for a matrix: the rows in each sequence. None makes them all one sequence.

        Returns
        -------
        list of list of dict
            {label: probability} for each step of each sequence.
        """
        if not is_matrix(X):
            tagger = self._tagger_for_names(lengths)
            return list(map(tagger.marginals, X))
        labels = self._tagger_for_matrix().labels
        return [
            [dict(zip(labels, row, strict=True)) for row in marginals.tolist()]
            for marginals in self.predict_proba(X, lengths)
        ]

    def probability(self, sequence: Steps | Matrix, labels: Labels) -> float:
        """Find how likely one whole labelling of a sequence is.

        Parameters
        ----------
        sequence : iterable of steps, or sparse matrix
            One sequence, with its steps in the form that `fit` was given.
        labels : iterable
            One of `classes_` for each step.

        Returns
        -------
        float
            P(labels | sequence).
        """
        emissions = self._emissions(sequence)
        return self._tagger.probability(emissions, labels)

    def n_best(self, sequence: Steps | Matrix, n: int = 10) -> list[tuple[list[Any], float]]:
        """Find a sequence's `n` likeliest labellings.

        Parameters
        ----------
        sequence : iterable of steps, or sparse matrix
            One sequence, with its steps in the form that `fit` was given.
        n : int, default=10
            How many to find. If there are fewer, all are given.

        Returns
        -------
        list of (list, float)
            Each labelling and its probability, likeliest first.
        """
        emissions = self._emissions(sequence)
        tagger = self._tagger
        _, log_z = forward_backward(emissions, *tagger.chain)
        labellings = []
        for path, score in best_paths(emissions, *tagger.chain, n=n):
            labels = [tagger.labels[number] for number in path]
            labellings.append((labels, math.exp(score - log_z)))
        return labellings

    def score(
        self,
        X: Iterable[Steps] | Matrix,
        y: Iterable[Labels] | Labels,
        lengths: ArrayLike | None = None,
    ) -> float:
        """Measure the accuracy of `predict`, step by step.

        Parameters
        ----------
        X : iterable of sequences, or sparse matrix
            In the form that `fit` was given. Features that training did not see are ignored.
        y : iterable
            Each sequence's true labels; with `lengths`, one label for each row of X.
        lengths : array-like of int, default=None
            Only for a matrix: the rows in each sequence. None makes them all one sequence.

        Returns
        -------
        float
            The share of steps tagged rightly.
        """
        predicted = chain.from_iterable(self.predict(X, lengths))
        truth = y if lengths is not None else chain.from_iterable(cast("Iterable[Labels]", y))
        is_right = [guess == label for guess, label in zip(predicted, truth, strict=True)]
        return float(np.mean(is_right))

    @property
    def classes_(self) -> list[Any]:
        """The labels, in the order in which training met them."""
        self._require_fitted()
        return list(self._tagger.labels)

    @property
    def feature_weights_(self) -> dict[tuple[str | int, Hashable], float]:
        """{(feature, label): weight}, without zeros. A matrix's features are its columns."""
        self._require_fitted()
        return self._tagger.feature_weights()

    @property
    def transition_weights_(self) -> dict[tuple[Hashable, Hashable], float]:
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

    def _tagger_for_names(self, lengths: ArrayLike | None = None) -> CRFTagger:
        self._require_fitted()
        if self._takes_matrix or lengths is not None:
            raise self._wrong_form()
        return self._tagger

    def _tagger_for_matrix(self) -> CRFTagger:
        self._require_fitted()
        if not self._takes_matrix:
            raise self._wrong_form()
        return self._tagger

    def _wrong_form(self) -> TypeError:
        form = "a sparse matrix" if self._takes_matrix else "named features, with no lengths"
        return TypeError(f"this CRF takes what it was fitted on: {form}")

    def _emissions(self, sequence: Steps | Matrix) -> Doubles:
        if is_matrix(sequence):
            return self._tagger_for_matrix().matrix_emissions(sequence)
        return self._tagger_for_names().emissions(sequence)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_tagger")

    def _state(self) -> State:
        self._require_fitted()
        return {
            "params": self.get_params(deep=False) | {"forbidden": list(self.forbidden)},
            "labels": self._tagger.labels,
            "takes_matrix": self._takes_matrix,
            "tables": self._tagger.tables,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        params = state["params"] | {"forbidden": from_json(state["params"]["forbidden"])}
        crf = cls(**params)
        labels = tuple(map(from_json, state["labels"]))
        crf._tagger = CRFTagger(state["tables"], labels, strict=True)
        crf._takes_matrix = state["takes_matrix"]
        return crf

    # Unlike a file, a pickle can hold labels of any type, so it takes the attributes as they are.

    def __getstate__(self) -> dict[str, object]:
        return vars(self)

    def __setstate__(self, state: dict[str, object]) -> None:  # type: ignore[override]
        vars(self).update(state)
