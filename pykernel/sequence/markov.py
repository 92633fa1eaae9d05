"""A hidden Markov model's probabilities, and the steps that use and estimate them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _arrays
from pykernel.sequence.lattice import Scores, require_paths

Doubles = NDArray[np.float64]


class Markov(NamedTuple):
    """Probabilities whose rows sum to one, or counts in the same shapes."""

    start: Doubles  # (states,)
    transitions: Doubles  # (from, to)
    emissions: Doubles  # (states, symbols)

    @np.errstate(divide="ignore")
    def scores(
        self,
        symbols: NDArray[Any],
        lengths: NDArray[Any],
        chain_log: Callable[[Doubles], Any] = np.log,
    ) -> Scores:
        alphabet = self.emissions.shape[1]
        require_symbols(symbols, alphabet)
        short = len(symbols) < alphabet  # then fewer logarithms are taken step by step
        table = np.log(self.emissions.T[symbols] if short else self.emissions.T)
        chain = chain_log(self.transitions), chain_log(self.start), None
        return Scores(table, *chain, lengths, None if short else symbols)

    @np.errstate(divide="ignore")
    def expect(self, symbols: NDArray[Any], lengths: NDArray[Any]) -> tuple["Markov", float]:
        """The expected counts, and the log likelihood."""
        table, used = self.emissions.T, None
        if len(symbols) < len(table):  # most symbols then need no logarithm
            used = np.flatnonzero(np.bincount(symbols))
            table, symbols = table[used], used.searchsorted(symbols)
        logs = np.log(table), np.log(self.transitions), np.log(self.start)
        start, transitions, emitted, scores = _arrays.expected_counts(
            Scores(*logs, None, lengths, symbols)
        )
        if not math.isfinite(total := float(scores.sum())):
            require_paths(scores)
        emissions = np.zeros(self.emissions.shape)
        emissions.T[slice(None) if used is None else used] = emitted
        return Markov(start, transitions, emissions), total


def count(
    symbols: NDArray[Any], states: NDArray[Any], lengths: NDArray[Any], shape: tuple[int, int]
) -> Markov:
    """The counts of labelled sequences. `shape` is that of the emissions."""
    n_states, alphabet = shape
    states = states.astype(np.intp)
    is_first = np.zeros(len(states), bool)
    is_first[(np.cumsum(lengths) - lengths)[lengths > 0]] = True
    moves = (states[:-1] * n_states + states[1:])[~is_first[1:]]
    return Markov(
        np.bincount(states[is_first], minlength=n_states).astype(float),
        np.bincount(moves, minlength=n_states**2).reshape(n_states, n_states).astype(float),
        np.bincount(states * alphabet + symbols, minlength=n_states * alphabet)
        .reshape(shape)
        .astype(float),
    )


def normalized(counts: Doubles) -> Doubles:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


def are_probabilities(rows: NDArray[Any]) -> bool:
    return rows.size > 0 and _arrays.largest_error(rows) <= 1.001e-5  # as numpy.allclose


def require_symbols(symbols: NDArray[Any], alphabet: int, kind: str = "symbol") -> None:
    at = symbols.item  # quicker than min and max on a few
    if len(symbols) and not 0 <= at(symbols.argmin()) <= at(symbols.argmax()) < alphabet:
        outside = symbols[(symbols < 0) | (symbols >= alphabet)][0]
        raise ValueError(f"the {kind} {outside} is outside the range 0 to {alphabet - 1}")
