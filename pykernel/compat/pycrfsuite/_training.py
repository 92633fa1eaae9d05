"""Trains as CRFsuite would, and writes its log."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._sparse import Csr
from pykernel.sequence.crf_examples import Examples
from pykernel.sequence.training import LEARNT, ZERO, Iteration, Settings

# The log spells some parameters differently.
_LOGGED_AS = {"period": "stop", "max_linesearch": "linesearch.max_iterations"}


class Log:
    def __init__(self, message: Callable[[str], object]) -> None:
        self.message, self._since = message, time.perf_counter()

    def lines(self, *lines: str) -> None:
        for line in lines:
            self.message(line + "\n")

    def parameters(self, params: dict[str, Any]) -> None:
        for name, value in params.items():
            shown = (
                f"{value:f}"
                if isinstance(value, float)
                else int(value)
                if isinstance(value, bool)
                else value
            )
            self.lines(f"{_LOGGED_AS.get(name, name)}: {shown}")

    def lap(self) -> str:
        since, self._since = self._since, time.perf_counter()
        return f"{self._since - since:.3f}"

    def iteration(self, at: Iteration) -> None:
        self.lines(f"***** Iteration #{at.number} *****", f"Loss: {max(at.objective, 0):f}")
        self.lines(f"Feature norm: {at.weight_norm:f}")
        if at.trials:
            self.lines(f"Error norm: {at.gradient_norm:f}", f"Active features: {at.active}")
            self.lines(f"Line search trials: {at.trials}", f"Line search step: {at.step:f}")
        self.lines(f"Seconds required for this iteration: {self.lap()}", "")


def train(examples: Examples, params: dict[str, Any], n_jobs: int | None, log: Log) -> memoryview:
    """The contents of the model file."""
    of_features = {name: value for name, value in params.items() if name.startswith("feature.")}
    log.lines("Feature generation", "type: CRF1d")
    log.parameters(of_features)
    pairs, transitions = _weights_to_learn(examples, *of_features.values())
    size = len(pairs.indices) + np.count_nonzero(transitions == LEARNT)
    log.lines("", f"Number of features: {size}", f"Seconds required: {log.lap()}", "")

    settings = _settings(params, n_jobs)
    log.lines("Averaged perceptron" if settings.perceptron else "L-BFGS optimization")
    log.parameters({name: value for name, value in params.items() if name not in of_features})
    log.lines("")
    whole = Log(log.message)
    tables = examples.train(pairs, transitions, settings, log.iteration)
    log.lines(f"Total seconds required for training: {whole.lap()}", "", "Storing the model")

    active = len(tables["data"]) + np.count_nonzero(tables["transitions"])
    log.lines(f"Number of active features: {active} ({size})")
    log.lines(f"Number of active attributes: {len(tables['name_ends'])} ({examples.rows.width})")
    contents = model_file(tables, examples.labels)
    log.lines(f"Seconds required: {whole.lap()}", "")
    return contents


def model_file(tables: dict[str, Any], labels: tuple[str, ...]) -> memoryview:
    names = [label.encode() for label in labels]
    ends = np.cumsum([*map(len, names)], dtype=np.int64)
    return _core.write_crfsuite(tables | {"labels": b"".join(names), "label_ends": ends})


def empty_model_file() -> memoryview:
    tables = dict.fromkeys(["names", "name_ends", "indices", "data"], b"")
    return model_file(tables | {"indptr": np.zeros(1, np.int64), "transitions": np.zeros(1)}, ())


def _weights_to_learn(
    examples: Examples, least: float, all_states: bool, all_transitions: bool
) -> tuple[Csr, NDArray[Any]]:
    sums = examples.pair_sums()
    if all_states and least <= 0:
        pairs = Csr.of(sums.toarray() >= least)
    else:
        sums.data = sums.data >= least
        sums.eliminate_zeros()
        pairs = Csr.of(sums)
    counts = examples.transition_counts()[:-1, :-1]  # CRFsuite scores neither start nor end
    learnt = (counts >= least) & ((counts > 0) | all_transitions)
    return pairs, np.where(np.pad(learnt, (0, 1)), LEARNT, ZERO)


def _settings(params: dict[str, Any], n_jobs: int | None) -> Settings:
    if "c1" not in params:
        return Settings(params["max_iterations"], epsilon=params["epsilon"], perceptron=True)
    return Settings(
        params["max_iterations"] or 2**31 - 1,  # 0 is no limit
        c1=params["c1"],
        c2=params["c2"],
        tolerance=params["delta"],
        period=params["period"],
        epsilon=params["epsilon"],
        memory=params["num_memories"],
        n_jobs=n_jobs,
    )
