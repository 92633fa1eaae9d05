"""A scikit-learn estimator around Trainer and Tagger."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from pykernel.compat.pycrfsuite import Tagger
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


def _from_info(read: Callable[[Any], Any]) -> property:
    """An attribute that the model file holds, and None before there is one."""

    def get(crf: "CRF") -> Any:
        if crf._info is None and crf.tagger_ is not None:
            crf._info = crf.tagger_.info()
        return crf._info and read(crf._info)

    return property(get)


class CRF(BaseEstimator):  # type: ignore[misc]
    """The parameters are sklearn-crfsuite's, and `n_jobs`: the threads for L-BFGS."""

    _tagger: Tagger | None = None
    _info: Any = None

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
        trainer_cls: type | None = None,
        n_jobs: int | None = None,
    ) -> None:
        given = locals()
        for name in CRF._get_param_names():
            setattr(self, name, given[name])
        self.modelfile = ModelFile(model_filename, keep_tempfiles)
        self.training_log_ = None

    def fit(self, X: Iterable[Any], y: Iterable[Any], X_dev: Any = None, y_dev: Any = None) -> Self:
        if (X_dev is None) != (y_dev is None):
            raise ValueError("Pass both X_dev and y_dev to use the holdout data")
        trainer = self._trainer()
        if not _append(trainer, X, y, 0):
            raise ValueError("there is nothing to train on: no sequence has a step")
        if X_dev is not None:
            _append(trainer, X_dev, y_dev, 1)
        file = ModelFile(self.model_filename, self.keep_tempfiles).create()
        trainer.train(file.name, holdout=-1 if X_dev is None else 1)
        self.modelfile, self.training_log_ = file, trainer.logparser
        self._tagger = self._info = None
        return self

    def predict(self, X: Iterable[Any]) -> NDArray[np.object_]:
        return np.array([*map(self.predict_single, X)], dtype=object)

    def predict_single(self, xseq: Any) -> list[str]:
        return self._model().tag(xseq)

    def predict_marginals(self, X: Iterable[Any]) -> NDArray[np.object_]:
        return np.array([*map(self.predict_marginals_single, X)], dtype=object)

    def predict_marginals_single(self, xseq: Any) -> list[dict[str, float]]:
        return self._model().marginals(xseq)

    def score(self, X: Iterable[Any], y: Iterable[Any]) -> Any:
        return flat_accuracy_score(y, self.predict(X))

    @property
    def tagger_(self) -> Tagger | None:
        if self._tagger is None and self.modelfile.name is not None:
            tagger = Tagger()
            tagger.open(self.modelfile.name)
            self._tagger = tagger
        return self._tagger

    @property
    def classes_(self) -> list[str] | None:
        return None if self.tagger_ is None else self.tagger_.labels()

    size_ = _from_info(lambda info: int(info.header["size"]))
    num_attributes_ = _from_info(lambda info: len(info.attributes))
    attributes_ = _from_info(lambda info: list(info.attributes))
    state_features_ = _from_info(lambda info: info.state_features)
    transition_features_ = _from_info(lambda info: info.transitions)

    def _model(self) -> CRFTagger:
        if (tagger := self.tagger_) is None:
            raise NotFittedError("this CRF is not fitted: call fit first")
        return tagger._opened()

    def _trainer(self) -> Any:
        params = {
            _TRAINER_NAMES.get(name, name.replace("calibration_", "calibration.")): getattr(
                self, name
            )
            for name in CRF._get_param_names()
            if name not in _NOT_FOR_TRAINER and getattr(self, name) is not None
        }
        kind = self.trainer_cls or LinePerIterationTrainer
        trainer = kind(algorithm=self.algorithm, params=params, verbose=self.verbose)
        if self.n_jobs is not None:
            trainer.n_jobs = self.n_jobs
        return trainer

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_tagger": None, "_info": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """sklearn-crfsuite's pickles lack `n_jobs`, and those of its older versions lack more."""
        CRF.__init__(self)
        super().__setstate__(state)


def _append(trainer: Any, X: Iterable[Any], y: Iterable[Any], group: int) -> int:
    """Returns the number of steps."""
    steps = 0
    for xseq, yseq in zip(X, y, strict=False):  # as upstream, the shorter decides
        labels = list(yseq)
        trainer.append(xseq, labels, group)
        steps += len(labels)
    return steps
