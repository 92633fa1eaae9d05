"""A scikit-learn estimator around Trainer and Tagger."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from pykernel.compat.pycrfsuite import Tagger, Trainer
from pykernel.compat.pycrfsuite._items import Steps
from pykernel.compat.pycrfsuite._logparser import TrainLogParser
from pykernel.compat.pycrfsuite._tagger import ParsedDump
from pykernel.compat.sklearn_crfsuite._model_file import ModelFile
from pykernel.compat.sklearn_crfsuite.metrics import flat_accuracy_score
from pykernel.compat.sklearn_crfsuite.trainer import LinePerIterationTrainer
from pykernel.sequence.crf_tagger import CRFTagger

_NOT_FOR_TRAINER = {
    "algorithm",
    "verbose",
    "model_filename",
    "keep_tempfiles",
    "trainer_cls",
    "n_jobs",
}
_TRAINER_NAMES = {
    "min_freq": "feature.minfreq",
    "all_possible_states": "feature.possible_states",
    "all_possible_transitions": "feature.possible_transitions",
    "pa_type": "type",
}

# The trainer's groups of sequences.
_TRAINING = 0
_HELD_OUT = 1


class CRF(BaseEstimator):  # type: ignore[misc]
    """A linear-chain CRF as a scikit-learn estimator, with sklearn-crfsuite's parameters.

    A training parameter that is None keeps CRFsuite's default. One that the algorithm lacks makes
    `fit` raise ValueError.

    Parameters
    ----------
    algorithm : {"lbfgs", "ap", "l2sgd", "pa", "arow"} or None, default=None
        None is "lbfgs". That and "ap", the averaged perceptron, run in pykernel, and the others in
        python-crfsuite.
    min_freq : float or None, default=None
        A feature gets no weight for a label where its values sum to less than this. None is 0.
    all_possible_states : bool or None, default=None
        Give each feature a weight for every label, and not only for those it was seen with.
    all_possible_transitions : bool or None, default=None
        Give unseen transitions a weight too.
    c1 : float or None, default=None
        For "lbfgs", the strength of the L1 penalty, which sets weights to zero. None is 0.
    c2 : float or None, default=None
        For "lbfgs" and "l2sgd", the strength of the L2 penalty. None is 1.
    max_iterations : int or None, default=None
        The most iterations to run. None is no limit for "lbfgs", and 100 for "ap".
    num_memories : int or None, default=None
        How many past steps L-BFGS remembers. None is 6.
    epsilon : float or None, default=None
        Stop when the gradient is this short against the weights ("lbfgs"), or when the mean loss is
        below it ("ap", "pa", "arow").
    period : int or None, default=None
        The iterations over which `delta` is measured. None is 10.
    delta : float or None, default=None
        Stop when a period gains less than this share of the loss.
    linesearch : {"MoreThuente", "Backtracking", "StrongBacktracking"} or None, default=None
        How L-BFGS chooses a step. Any but the first leaves the training to python-crfsuite.
    max_linesearch : int or None, default=None
        The most steps to try in one line search. Any but 20 leaves it to python-crfsuite too.
    calibration_eta, calibration_rate : float or None, default=None
        For "l2sgd", the first learning rate to try, and the factor from one try to the next.
    calibration_samples, calibration_candidates, calibration_max_trials : int or None, default=None
        For that search, the sequences to try each rate on, the good rates to find, and the most
        tries.
    pa_type : {0, 1, 2} or None, default=None
        For "pa", whether slack is not allowed, costs linearly, or costs by its square.
    c : float or None, default=None
        For "pa", the cost of slack. More allows larger updates.
    error_sensitive : bool or None, default=None
        For "pa", ask for a wider margin where more labels are wrong.
    averaging : bool or None, default=None
        For "pa", keep the mean of the weights over all updates.
    variance : float or None, default=None
        For "arow", the variance with which each weight starts.
    gamma : float or None, default=None
        For "arow", how strongly an update is held back.
    verbose : bool, default=False
        Print a line for each iteration.
    model_filename : str or None, default=None
        Where the model is kept; one already there can be used without `fit`. None is a temporary
        file, whose contents a pickle carries.
    keep_tempfiles : bool, default=False
        Leave that temporary file behind when the estimator goes.
    trainer_cls : type or None, default=None
        A subclass of `Trainer` to train with, such as one that logs in its own way.
    n_jobs : int or None, default=None
        The threads for L-BFGS; -1 is one a core. It is pykernel's addition.

    Attributes
    ----------
    training_log_ : TrainLogParser or None
        The log of the last `fit`, and the figures in it.
    modelfile : ModelFile
        Its `name` is the model's path.

    Examples
    --------
    >>> crf = CRF().fit([[["北"], ["京"]]], [["B", "E"]])
    >>> crf.predict_single([["北"], ["京"]])
    ['B', 'E']
    """

    _tagger: Tagger | None = None
    _info: ParsedDump | None = None

    def __init__(
        self,
        algorithm: str | None = None,
        min_freq: float | None = None,
        all_possible_states: bool | None = None,
        all_possible_transitions: bool | None = None,
        c1: float | None = None,
        c2: float | None = None,
        max_iterations: int | None = None,
        num_memories: int | None = None,
        epsilon: float | None = None,
        period: int | None = None,
        delta: float | None = None,
        linesearch: str | None = None,
        max_linesearch: int | None = None,
        calibration_eta: float | None = None,
        calibration_rate: float | None = None,
        calibration_samples: int | None = None,
        calibration_candidates: int | None = None,
        calibration_max_trials: int | None = None,
        pa_type: int | None = None,
        c: float | None = None,
        error_sensitive: bool | None = None,
        averaging: bool | None = None,
        variance: float | None = None,
        gamma: float | None = None,
        verbose: bool = False,
        model_filename: str | None = None,
        keep_tempfiles: bool = False,
        trainer_cls: type[Trainer] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        given = locals()
        for name in CRF._get_param_names():
            setattr(self, name, given[name])
        self.modelfile = ModelFile(model_filename, keep_tempfiles)
        self.training_log_: TrainLogParser | None = None

    def fit(
        self,
        X: Iterable[Steps],
        y: Iterable[Iterable[str]],
        X_dev: Iterable[Steps] | None = None,
        y_dev: Iterable[Iterable[str]] | None = None,
    ) -> Self:
        """Train a new model on labelled sequences.

        Parameters
        ----------
        X : iterable of sequences
            Each has its steps' features, in a form that `pycrfsuite.ItemSequence` takes.
        y : iterable of iterables of str
            Each sequence's true labels, one a step.
        X_dev, y_dev : iterable or None, default=None
            Held-out sequences and labels, to score at each iteration. They leave the training to
            python-crfsuite.

        Returns
        -------
        CRF
            This estimator.
        """
        if (X_dev is None) != (y_dev is None):
            raise ValueError("Pass both X_dev and y_dev to use the holdout data")
        trainer = self._trainer()
        if not _append(trainer, X, y, _TRAINING):
            raise ValueError("there is nothing to train on: no sequence has a step")
        holdout = -1
        if X_dev is not None and y_dev is not None:
            _append(trainer, X_dev, y_dev, _HELD_OUT)
            holdout = _HELD_OUT
        file = ModelFile(self.model_filename, self.keep_tempfiles)
        trainer.train(file.ensure_name(), holdout=holdout)
        self.modelfile = file
        self.training_log_ = trainer.logparser
        self._tagger = None
        self._info = None
        return self

    def predict(self, X: Iterable[Steps]) -> NDArray[np.object_]:
        """Find the likeliest labels of each sequence.

        Parameters
        ----------
        X : iterable of sequences
            Each has its steps' features, in a form that `pycrfsuite.ItemSequence` takes.

        Returns
        -------
        ndarray of object
            A list of labels for each; or a row, if all have the same length.
        """
        return np.array([*map(self.predict_single, X)], dtype=object)

    def predict_single(self, xseq: Steps) -> list[str]:
        """Find the likeliest labels of one sequence.

        Parameters
        ----------
        xseq : iterable or ItemSequence
            Each step's features, as a list of names or a dict. See `pycrfsuite.ItemSequence`.

        Returns
        -------
        list of str
            One label a step.
        """
        return self._model().tag(xseq)

    def predict_marginals(self, X: Iterable[Steps]) -> NDArray[np.object_]:
        """Find each label's probability at each step of each sequence.

        Parameters
        ----------
        X : iterable of sequences
            Each has its steps' features, in a form that `pycrfsuite.ItemSequence` takes.

        Returns
        -------
        ndarray of object
            For each sequence, what `predict_marginals_single` gives.
        """
        return np.array([*map(self.predict_marginals_single, X)], dtype=object)

    def predict_marginals_single(self, xseq: Steps) -> list[dict[str, float]]:
        """Find each label's probability at each step of one sequence.

        Parameters
        ----------
        xseq : iterable or ItemSequence
            Each step's features, as a list of names or a dict. See `pycrfsuite.ItemSequence`.

        Returns
        -------
        list of dict of str to float
            One dict a step, whose values sum to one.
        """
        return self._model().marginals(xseq)

    def score(self, X: Iterable[Steps], y: Iterable[Iterable[str]]) -> float:
        """Tag sequences, and compare the labels with the true ones.

        Parameters
        ----------
        X : iterable of sequences
            Each has its steps' features, in a form that `pycrfsuite.ItemSequence` takes.
        y : iterable of iterables of str
            Each sequence's true labels, one a step.

        Returns
        -------
        float
            The share of all steps that are right.
        """
        return flat_accuracy_score(y, self.predict(X))

    @property
    def tagger_(self) -> Tagger | None:
        """A `Tagger` with the model open; None before there is a model."""
        if self._tagger is None and self.modelfile.name is not None:
            tagger = Tagger()
            tagger.open(self.modelfile.name)
            self._tagger = tagger
        return self._tagger

    @property
    def classes_(self) -> list[str] | None:
        """The labels that the model can give; None before there is a model."""
        return None if self.tagger_ is None else self.tagger_.labels()

    @property
    def size_(self) -> int | None:
        """The size of the model's file, in bytes; None before there is a model."""
        info = self._contents()
        return None if info is None else int(info.header["size"])

    @property
    def num_attributes_(self) -> int | None:
        """The number of features that have a weight; None before there is a model."""
        info = self._contents()
        return None if info is None else len(info.attributes)

    @property
    def attributes_(self) -> list[str] | None:
        """The names of the features that have a weight; None before there is a model."""
        info = self._contents()
        return None if info is None else list(info.attributes)

    @property
    def state_features_(self) -> dict[tuple[str, str], float] | None:
        """The weight of each (feature, label); None before there is a model."""
        info = self._contents()
        return None if info is None else info.state_features

    @property
    def transition_features_(self) -> dict[tuple[str, str], float] | None:
        """The weight of each (label, next label); None before there is a model."""
        info = self._contents()
        return None if info is None else info.transitions

    def _contents(self) -> ParsedDump | None:
        """What the model file holds, read once."""
        if self._info is None and self.tagger_ is not None:
            self._info = self.tagger_.info()
        return self._info

    def _model(self) -> CRFTagger:
        tagger = self.tagger_
        if tagger is None:
            raise NotFittedError("this CRF is not fitted: call fit first")
        return tagger.opened_model()

    def _trainer(self) -> Trainer:
        params = {}
        for name in CRF._get_param_names():
            value = getattr(self, name)
            if name not in _NOT_FOR_TRAINER and value is not None:
                dotted = name.replace("calibration_", "calibration.")
                params[_TRAINER_NAMES.get(name, dotted)] = value
        kind: type[Trainer] = self.trainer_cls or LinePerIterationTrainer
        trainer = kind(algorithm=self.algorithm, params=params, verbose=self.verbose)
        if self.n_jobs is not None:
            trainer.n_jobs = self.n_jobs
        return trainer

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_tagger": None, "_info": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        """sklearn-crfsuite's pickles lack `n_jobs`, and those of its older versions lack more."""
        CRF.__init__(self)
        super().__setstate__(state)


def _append(trainer: Trainer, X: Iterable[Steps], y: Iterable[Iterable[str]], group: int) -> int:
    """Returns the number of steps."""
    steps = 0
    for xseq, yseq in zip(X, y, strict=False):  # as upstream, the shorter decides
        labels = list(yseq)
        trainer.append(xseq, labels, group)
        steps += len(labels)
    return steps
