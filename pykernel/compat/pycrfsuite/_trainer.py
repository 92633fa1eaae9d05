"""Gathers sequences and parameters, and trains on them here or in CRFsuite."""

import functools
import os
from collections.abc import Iterable, Mapping
from itertools import islice
from types import ModuleType
from typing import Self, cast

from pykernel._files import replacing
from pykernel.compat._upstream import upstream
from pykernel.compat.pycrfsuite import _training
from pykernel.compat.pycrfsuite._items import Steps, named_steps, summed
from pykernel.compat.pycrfsuite._logparser import IterationInfo, TrainLogParser
from pykernel.compat.pycrfsuite._parameters import NOT_ACCELERATED, PARAMETERS, Value
from pykernel.sequence.crf_examples import ExampleReader

_ALIASES = {"ap": "averaged-perceptron", "pa": "passive-aggressive"}
_ALGORITHMS = *PARAMETERS, "l2sgd", "passive-aggressive", "arow"


class CRFSuiteError(Exception):
    """CRFsuite itself failed, in training that was left to it."""


class BaseTrainer:
    """Gathers labelled sequences, and trains a CRF on them. Its log goes to `message`.

    Parameters
    ----------
    algorithm : {"lbfgs", "ap", "l2sgd", "pa", "arow"} or None, default=None
        None is "lbfgs". That and "ap", the averaged perceptron, run in pykernel, and the others in
        python-crfsuite.
    params : mapping or None, default=None
        The algorithm's parameters, such as {"c2": 0.1}. `params` lists them, and `help` explains
        each.
    verbose : bool, default=True
        Print the log of the training.
    n_jobs : int or None, default=1
        The threads for L-BFGS; -1 is one a core. It is pykernel's addition.

    Examples
    --------
    >>> BaseTrainer("lbfgs", {"c2": 0.1}).get("c2")
    0.1
    """

    verbose: bool = False
    n_jobs: int | None = 1
    _algorithm = ""

    def __init__(
        self,
        algorithm: str | None = None,
        params: Mapping[str, Value] | None = None,
        verbose: bool = True,
        *,
        n_jobs: int | None = 1,
    ) -> None:
        if algorithm is not None:
            self.select(algorithm)
        self.set_params(params or {})
        self.verbose = verbose
        self.n_jobs = n_jobs

    def __new__(cls, *args: object, **options: object) -> Self:
        trainer = super().__new__(cls)  # a subclass need not call __init__
        BaseTrainer.clear(trainer)
        BaseTrainer.select(trainer, "lbfgs")
        return trainer

    functools.update_wrapper(__new__, __init__, assigned=())  # so `help` shows the true parameters

    def select(self, algorithm: str, type: str = "crf1d") -> None:
        """Choose the algorithm, and reset the parameters to its defaults.

        Parameters
        ----------
        algorithm : str
            One of those that the constructor takes, in either case.
        type : str, default="crf1d"
            The kind of model. This, the linear chain, is the only one.
        """
        name = _ALIASES.get(algorithm.lower(), algorithm.lower())
        if name not in _ALGORITHMS or type != "crf1d":
            raise ValueError(f"Bad arguments: algorithm={algorithm!r}, type={type!r}")
        if name in PARAMETERS:
            self._params = {key: each.default for key, each in PARAMETERS[name].items()}
        else:
            self._params = _crfsuite(name).BaseTrainer(name).get_params()
        self._algorithm = name

    def append(self, xseq: Steps, yseq: Iterable[str], group: int = 0) -> None:
        """Add a sequence to train on.

        Parameters
        ----------
        xseq : iterable or ItemSequence
            Each step's features, as a list of names or a dict. See `ItemSequence`.
        yseq : iterable of str
            One label a step.
        group : int, default=0
            A number by which `train` can hold the sequence out.
        """
        self._examples.append(xseq, [y if type(y) is str else _label(y) for y in yseq])
        self._groups.append(group)

    def clear(self) -> None:
        """Forget the sequences. The parameters stay."""
        self._examples = ExampleReader(strict=False)
        self._groups: list[int] = []

    def train(self, model: str | os.PathLike[str], holdout: int = -1) -> None:
        """Train on the sequences, and write the model.

        Parameters
        ----------
        model : str or path-like
            The file to write. If this is empty, none is written.
        holdout : int, default=-1
            A group to score at each iteration and not to train on, which leaves the training to
            python-crfsuite. -1 is none.
        """
        self._before_train()
        reason = self._reason_to_delegate(holdout)
        if reason:
            self._train_in_crfsuite(os.fspath(model), holdout, reason)
        elif not model:
            self._train()
        else:
            with replacing(model) as file:
                file.write(self._train())

    def message(self, message: str) -> None:
        """Print a piece of the log, if verbose. A subclass may override this.

        Parameters
        ----------
        message : str
            A line of the log with its newline, or one mark of a progress bar.
        """
        if self.verbose:
            print(message, end="")

    def params(self) -> list[str]:
        """List the parameters that the algorithm has.

        Returns
        -------
        list of str
            Their names.
        """
        return list(self._params)

    def get_params(self) -> dict[str, Value]:
        """Read all the parameters.

        Returns
        -------
        dict
            A copy of their values, by name.
        """
        return dict(self._params)

    def set_params(self, params: Mapping[str, Value]) -> None:
        """Set several parameters, as `set` does.

        Parameters
        ----------
        params : mapping
            The values, by name. Any other parameter stays as it is.
        """
        for name, value in params.items():
            self.set(name, value)

    def get(self, name: str) -> Value:
        """Read one parameter.

        Parameters
        ----------
        name : str
            One of those that `params` lists. Any other raises ValueError.

        Returns
        -------
        bool, int, float or str
            Its present value.
        """
        if name not in self._params:
            raise ValueError(f"Parameter not found: {name}")
        return self._params[name]

    def set(self, name: str, value: Value) -> None:
        """Set one parameter.

        Parameters
        ----------
        name : str
            One of those that `params` lists. Any other raises ValueError.
        value : bool, int, float or str
            It is converted to the parameter's type, so "0.1" will do for a number.
        """
        self.get(name)
        known = PARAMETERS.get(self._algorithm)
        self._params[name] = known[name].parse(name, value) if known else value

    def help(self, name: str) -> str:
        """Explain one parameter.

        Parameters
        ----------
        name : str
            One of those that `params` lists. Any other raises ValueError.

        Returns
        -------
        str
            What it does.
        """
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
        names = list(labels.numbers)
        tags = (names[tag] for tag in labels.tags)
        for length, group in zip(labels.lengths, self._groups, strict=True):
            trainer.append(list(islice(steps, length)), list(islice(tags, length)), group)
        try:
            trainer.train(model, holdout)
        except crfsuite.CRFSuiteError as error:
            raise CRFSuiteError(*error.args) from error


class Trainer(BaseTrainer):
    """A trainer that reads its own log and, if verbose, hands each part to an `on_` method.

    Parameters
    ----------
    algorithm : {"lbfgs", "ap", "l2sgd", "pa", "arow"} or None, default=None
        None is "lbfgs". That and "ap", the averaged perceptron, run in pykernel, and the others in
        python-crfsuite.
    params : mapping or None, default=None
        The algorithm's parameters, such as {"c2": 0.1}. `params` lists them, and `help` explains
        each.
    verbose : bool, default=True
        Print the log of the training.
    n_jobs : int or None, default=1
        The threads for L-BFGS; -1 is one a core. It is pykernel's addition.

    Attributes
    ----------
    logparser : TrainLogParser or None
        The log of the last training, and the figures in it.

    Examples
    --------
    >>> trainer = Trainer(params={"max_iterations": 1}, verbose=False)
    >>> trainer.append([["北"], ["京"]], ["B", "E"])
    >>> trainer.train("")
    >>> trainer.logparser.last_iteration["num"]
    1
    """

    logparser: TrainLogParser | None = None

    def _before_train(self) -> None:
        self.logparser = TrainLogParser()

    def message(self, message: str) -> None:
        """Give a piece of the log to `logparser` and, if verbose, announce what it completes.

        Parameters
        ----------
        message : str
            A line of the log with its newline, or one mark of a progress bar.
        """
        parser = cast(TrainLogParser, self.logparser)  # `train` has made it
        event = parser.feed(message)
        if not (event and self.verbose):
            return
        handler = getattr(self, f"on_{event}")
        if event == "featgen_progress":
            handler(parser.last_log, parser.featgen_percent)
        elif event == "iteration":
            handler(parser.last_log, parser.last_iteration)
        else:
            handler(parser.last_log)

    def on_start(self, log: str) -> None:
        """Called with the log's first message.

        Parameters
        ----------
        log : str
            The log since the last event, which this prints.
        """
        print(log, end="")

    def on_featgen_progress(self, log: str, percent: int) -> None:
        """Called at each mark of CRFsuite's progress in finding the features.

        Parameters
        ----------
        log : str
            The log since the last event, which this prints.
        percent : int
            How much of that is done.
        """
        print(log, end="")

    def on_featgen_end(self, log: str) -> None:
        """Called when the features have been found.

        Parameters
        ----------
        log : str
            The log since the last event, which this prints.
        """
        print(log, end="")

    def on_prepared(self, log: str) -> None:
        """Called when the first iteration begins.

        Parameters
        ----------
        log : str
            The log since the last event, which this prints.
        """
        print(log, end="")

    def on_prepare_error(self, log: str) -> None:
        """Called if CRFsuite fails before the first iteration.

        Parameters
        ----------
        log : str
            The log since the last event, which this prints.
        """
        print(log, end="")

    def on_iteration(self, log: str, info: IterationInfo) -> None:
        """Called after each iteration.

        Parameters
        ----------
        log : str
            The log since the last event, which this prints.
        info : dict
            The iteration's figures, such as "num", "loss" and "time".
        """
        print(log, end="")

    def on_optimization_end(self, log: str) -> None:
        """Called when the iterations are over.

        Parameters
        ----------
        log : str
            The log since the last event, which this prints.
        """
        print(log, end="")

    def on_end(self, log: str) -> None:
        """Called when the model has been stored.

        Parameters
        ----------
        log : str
            The log since the last event, which this prints.
        """
        print(log, end="")


def _crfsuite(need: str) -> ModuleType:
    return upstream("pycrfsuite", need)


def _label(label: object) -> str:
    if not isinstance(label, str | bytes):
        raise TypeError(f"a label must be a str, not {type(label).__name__}")
    return label.decode() if isinstance(label, bytes) else str(label)
