"""Gathers sequences and parameters, and trains on them here or in CRFsuite."""

import os
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Self

from pykernel import _core
from pykernel._files import replacing
from pykernel.compat._upstream import upstream
from pykernel.compat.pycrfsuite import _training
from pykernel.compat.pycrfsuite._items import named_steps, summed
from pykernel.compat.pycrfsuite._logparser import TrainLogParser
from pykernel.compat.pycrfsuite._parameters import NOT_ACCELERATED, PARAMETERS
from pykernel.sequence.crf_examples import ExampleReader

_ALIASES = {"ap": "averaged-perceptron", "pa": "passive-aggressive"}
_ALGORITHMS = *PARAMETERS, "l2sgd", "passive-aggressive", "arow"


class CRFSuiteError(Exception):
    """CRFsuite itself failed, in training that was left to it."""


class BaseTrainer:
    """`n_jobs`, the threads for L-BFGS, is pykernel's addition."""

    verbose: bool = False
    n_jobs: int | None = 1
    _algorithm = ""

    def __new__(cls, *args: Any, **options: Any) -> Self:
        trainer = super().__new__(cls)  # a subclass need not call __init__
        BaseTrainer.clear(trainer)
        BaseTrainer.select(trainer, "lbfgs")
        return trainer

    def __init__(
        self,
        algorithm: str | None = None,
        params: Mapping[str, Any] | None = None,
        verbose: bool = True,
        *,
        n_jobs: int | None = 1,
    ) -> None:
        if algorithm is not None:
            self.select(algorithm)
        self.set_params(params or {})
        self.verbose, self.n_jobs = verbose, n_jobs

    def select(self, algorithm: str, type: str = "crf1d") -> None:
        """Choose the algorithm, and reset the parameters."""
        name = _ALIASES.get(algorithm.lower(), algorithm.lower())
        if name not in _ALGORITHMS or type != "crf1d":
            raise ValueError(f"Bad arguments: algorithm={algorithm!r}, type={type!r}")
        if name in PARAMETERS:
            self._params = {key: each.default for key, each in PARAMETERS[name].items()}
        else:
            self._params = _crfsuite(name).BaseTrainer(name).get_params()
        self._algorithm = name

    def append(
        self, xseq: Iterable[Any] | _core.Items, yseq: Iterable[str], group: int = 0
    ) -> None:
        self._examples.append(xseq, [y if type(y) is str else _label(y) for y in yseq])
        self._groups.append(group)

    def clear(self) -> None:
        self._examples = ExampleReader(strict=False)
        self._groups: list[int] = []

    def train(self, model: str | os.PathLike[str], holdout: int = -1) -> None:
        """Train, and write the model to the file `model` unless that is empty."""
        self._before_train()
        if reason := self._reason_to_delegate(holdout):
            self._train_in_crfsuite(os.fspath(model), holdout, reason)
        elif not model:
            self._train()
        else:
            with replacing(model) as file:
                file.write(self._train())

    def message(self, message: str) -> None:
        if self.verbose:
            print(message, end="")

    def params(self) -> list[str]:
        return list(self._params)

    def get_params(self) -> dict[str, Any]:
        return dict(self._params)

    def set_params(self, params: Mapping[str, Any]) -> None:
        for name, value in params.items():
            self.set(name, value)

    def get(self, name: str) -> Any:
        if name not in self._params:
            raise ValueError(f"Parameter not found: {name}")
        return self._params[name]

    def set(self, name: str, value: Any) -> None:
        self.get(name)
        known = PARAMETERS.get(self._algorithm)
        self._params[name] = known[name].parse(name, value) if known else value

    def help(self, name: str) -> str:
        self.get(name)
        if self._algorithm in PARAMETERS:
            return PARAMETERS[self._algorithm][name].help
        return str(_crfsuite(self._algorithm).BaseTrainer(self._algorithm).help(name))

    def _before_train(self) -> None:
        pass

    def _train(self) -> memoryview:
        if not self._examples.labels.tags:
            return _training.empty_model_file()
        log = _training.Log(self.message)
        return _training.train(self._examples.examples(), self._params, self.n_jobs, log)

    def _reason_to_delegate(self, holdout: int) -> str | None:
        if self._algorithm not in PARAMETERS:
            return self._algorithm
        for name, parameter in PARAMETERS[self._algorithm].items():
            if name in NOT_ACCELERATED and self._params[name] != parameter.default:
                return f"a choice of {name}"
        return "scoring held-out data" if holdout >= 0 else None

    def _train_in_crfsuite(self, model: str, holdout: int, reason: str) -> None:
        crfsuite = _crfsuite(reason)
        forwarding = type(
            "Trainer", (crfsuite.BaseTrainer,), {"message": staticmethod(self.message)}
        )
        trainer = forwarding(self._algorithm, self._params)
        labels = self._examples.labels
        steps = map(summed, named_steps(self._examples.rows))
        tags = map(list(labels.numbers).__getitem__, labels.tags)
        for length, group in zip(labels.lengths, self._groups, strict=True):
            trainer.append(list(islice(steps, length)), list(islice(tags, length)), group)
        try:
            trainer.train(model, holdout)
        except crfsuite.CRFSuiteError as error:
            raise CRFSuiteError(*error.args) from error


class Trainer(BaseTrainer):
    """Keeps the log in `logparser` and, if verbose, hands each part of it to an `on_` method."""

    logparser: Any = None

    def _before_train(self) -> None:
        self.logparser = TrainLogParser()

    def message(self, message: str) -> None:
        parser = self.logparser
        if (event := parser.feed(message)) and self.verbose:
            details = {
                "featgen_progress": [parser.featgen_percent],
                "iteration": [parser.last_iteration],
            }
            getattr(self, f"on_{event}")(parser.last_log, *details.get(event, ()))

    def _show(self, log: str, *details: Any) -> None:
        print(log, end="")

    on_start = on_featgen_progress = on_featgen_end = on_prepared = on_prepare_error = _show
    on_iteration = on_optimization_end = on_end = _show


def _crfsuite(need: str) -> Any:
    return upstream("pycrfsuite", need)


def _label(label: Any) -> str:
    if not isinstance(label, str | bytes):
        raise TypeError(f"a label must be a str, not {type(label).__name__}")
    return label.decode() if isinstance(label, bytes) else str(label)
