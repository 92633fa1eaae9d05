"""A hidden Markov model's probabilities, and the steps that use and estimate them."""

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

    def scores(self, symbols: NDArray[Any], lengths: NDArray[Any]) -> Scores:
        alphabet = self.emissions.shape[1]
        require_symbols(symbols, alphabet)
        short = len(symbols) < alphabet  # then fewer logarithms are taken step by step
        with np.errstate(divide="ignore"):
            table = np.log(self.emissions.T[symbols] if short else self.emissions.T)
            chain = np.log(self.transitions), np.log(self.start), None
        return Scores(table, *chain, lengths, None if short else symbols)

    def expect(self, symbols: NDArray[Any], lengths: NDArray[Any]) -> tuple["Markov", float]:
        """The expected counts, and the log likelihood."""
        with np.errstate(divide="ignore"):
            start, transitions, emissions = map(np.log, self)
        start, transitions, emissions, log_likelihoods = _arrays.expected_counts(
            Scores(emissions.T, transitions, start, None, lengths, symbols)
        )
        require_paths(log_likelihoods)
        return Markov(start, transitions, emissions.T), float(log_likelihoods.sum())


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


def normalized(counts: Doubles, fallback: Doubles | float) -> Doubles:
    """Each row over its sum. A row of zeros, from a state never reached, takes the fallback's."""
    totals = counts.sum(axis=-1, keepdims=True)
    return np.where(totals > 0, counts / np.where(totals > 0, totals, 1), fallback)


def require_symbols(symbols: NDArray[Any], alphabet: int, kind: str = "symbol") -> None:
    if len(symbols) and not 0 <= symbols.min() <= symbols.max() < alphabet:
        outside = symbols[(symbols < 0) | (symbols >= alphabet)][0]
        raise ValueError(f"the {kind} {outside} is outside the range 0 to {alphabet - 1}")
