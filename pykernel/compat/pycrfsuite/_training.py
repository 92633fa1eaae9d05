"""Trains as CRFsuite would, and writes its log."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from pykernel import _core
from pykernel._sparse import Csr
from pykernel._types import Integers
from pykernel.compat.pycrfsuite._parameters import UNLIMITED_ITERATIONS, Value
from pykernel.sequence.crf_examples import Examples
from pykernel.sequence.training import Iteration, Settings

if TYPE_CHECKING:
    from pykernel._container import Tables

# The log spells some parameters differently.
_LOGGED_AS = {"period": "stop", "max_linesearch": "linesearch.max_iterations"}


class Log:
    """Sends lines to a trainer's `message`, and times what lies between them."""

    def __init__(self, message: Callable[[str], object]) -> None:
        self.message = message
        self._since = time.perf_counter()

    def lines(self, *lines: str) -> None:
        for line in lines:
            self.message(line + "\n")

    def parameters(self, params: Mapping[str, Value]) -> None:
        for name, value in params.items():
            self.lines(f"{_LOGGED_AS.get(name, name)}: {_as_logged(value)}")

    def lap(self) -> str:
        """The seconds since the last lap."""
        since = self._since
        self._since = time.perf_counter()
        return f"{self._since - since:.3f}"

    def iteration(self, at: Iteration) -> None:
        self.lines(f"***** Iteration #{at.number} *****", f"Loss: {max(at.objective, 0):f}")
        self.lines(f"Feature norm: {at.weight_norm:f}")
        if at.trials:
            self.lines(f"Error norm: {at.gradient_norm:f}", f"Active features: {at.active}")
            self.lines(f"Line search trials: {at.trials}", f"Line search step: {at.step:f}")
        self.lines(f"Seconds required for this iteration: {self.lap()}", "")


def _as_logged(value: Value) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:f}" if isinstance(value, float) else str(value)


def train(
    examples: Examples, params: Mapping[str, Value], n_jobs: int | None, log: Log
) -> memoryview:
    """The contents of the model file."""
    of_features = {name: value for name, value in params.items() if name.startswith("feature.")}
    log.lines("Feature generation", "type: CRF1d")
    log.parameters(of_features)
    pairs, transitions = _weights_to_learn(examples, params)
    size = len(pairs.indices) + np.count_nonzero(transitions == _core.Transition.LEARNT)
    log.lines("", f"Number of features: {size}", f"Seconds required: {log.lap()}", "")

    settings = _settings(params, n_jobs)
    log.lines("Averaged perceptron" if settings.perceptron else "L-BFGS optimization")
    log.parameters({name: value for name, value in params.items() if name not in of_features})
    log.lines("")
    whole = Log(log.message)
    tables = examples.train(pairs, transitions, settings, log.iteration)
    log.lines(f"Total seconds required for training: {whole.lap()}", "", "Storing the model")

    active = np.asarray(tables["data"]).size + np.count_nonzero(np.asarray(tables["transitions"]))
    active_attributes = np.asarray(tables["name_ends"]).size
    log.lines(f"Number of active features: {active} ({size})")
    log.lines(f"Number of active attributes: {active_attributes} ({examples.rows.width})")
    contents = model_file(tables, examples.labels)
    log.lines(f"Seconds required: {whole.lap()}", "")
    return contents


def model_file(tables: Tables, labels: tuple[str, ...]) -> memoryview:
    names = [label.encode() for label in labels]
    ends = np.cumsum([*map(len, names)], dtype=np.int64)
    return _core.write_crfsuite(tables | {"labels": b"".join(names), "label_ends": ends})


def empty_model_file() -> memoryview:
    tables: Tables = {
        "names": b"",
        "name_ends": b"",
        "indptr": np.zeros(1, np.int64),
        "indices": b"",
        "data": b"",
        "transitions": np.zeros(1),
    }
    return model_file(tables, ())


def _weights_to_learn(examples: Examples, params: Mapping[str, Value]) -> tuple[Csr, Integers]:
    """The labels for which each feature gets a weight, and the kind of each transition."""
    min_frequency = float(params["feature.minfreq"])
    all_states = bool(params["feature.possible_states"])
    all_transitions = bool(params["feature.possible_transitions"])
    sums = examples.pair_sums()
    if all_states and min_frequency <= 0:
        pairs = Csr.of(sums.toarray() >= min_frequency)
    else:
        sums.data = sums.data >= min_frequency
        sums.eliminate_zeros()
        pairs = Csr.of(sums)
    counts = examples.transition_counts()[:-1, :-1]  # CRFsuite scores neither start nor end
    learnt = (counts >= min_frequency) & ((counts > 0) | all_transitions)
    kinds = np.where(np.pad(learnt, (0, 1)), _core.Transition.LEARNT, _core.Transition.ZERO)
    return pairs, kinds


def _settings(params: Mapping[str, Value], n_jobs: int | None) -> Settings:
    max_iterations = int(params["max_iterations"])
    epsilon = float(params["epsilon"])
    if "c1" not in params:
        return Settings(max_iterations, epsilon=epsilon, perceptron=True)
    return Settings(
        max_iterations or UNLIMITED_ITERATIONS,
        c1=float(params["c1"]),
        c2=float(params["c2"]),
        tolerance=float(params["delta"]),
        period=int(params["period"]),
        epsilon=epsilon,
        memory=int(params["num_memories"]),
        n_jobs=n_jobs,
    )
