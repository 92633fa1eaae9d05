"""A hidden Markov model's probabilities, and the steps that use and estimate them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pykernel import _arrays
from pykernel._types import Doubles, Integers, Reals
from pykernel.sequence.lattice import Scores, require_paths

SUM_TOLERANCE = 1.001e-5  # how far from 1 numpy.allclose lets a sum be: its rtol plus its atol


class Markov(NamedTuple):
    """Probabilities whose rows sum to one, or counts in the same shapes."""

    start: Doubles  # (states,)
    transitions: Doubles  # (from, to)
    emissions: Doubles  # (states, symbols)

    @np.errstate(divide="ignore")
    def scores(
        self,
        symbols: Integers,
        lengths: Integers,
        chain_log: Callable[[Doubles], Any] = np.log,  # SciPy types its ufuncs loosely
    ) -> Scores:
        """The sequences' log scores. `chain_log` takes those of the start and the transitions."""
        n_symbols = self.emissions.shape[1]
        require_symbols(symbols, n_symbols)
        transitions = chain_log(self.transitions)
        start = chain_log(self.start)
        by_symbol = self.emissions.T
        if len(symbols) < n_symbols:  # a row for each step then takes fewer logarithms
            return Scores(np.log(by_symbol[symbols]), transitions, start, None, lengths)
        return Scores(np.log(by_symbol), transitions, start, None, lengths, symbols)

    @np.errstate(divide="ignore")
    def expect(self, symbols: Integers, lengths: Integers) -> tuple[Markov, float]:
        """Baum-Welch's E-step: the expected counts, and the log likelihood."""
        by_symbol = self.emissions.T
        used: slice | Integers = slice(None)
        if len(symbols) < len(by_symbol):  # most symbols then need no logarithm
            used = np.flatnonzero(np.bincount(symbols))
            by_symbol = by_symbol[used]
            symbols = used.searchsorted(symbols)
        scores = Scores(
            np.log(by_symbol), np.log(self.transitions), np.log(self.start), None, lengths, symbols
        )
        start, transitions, emitted, log_likelihoods = _arrays.expected_counts(scores)

        log_likelihood = float(log_likelihoods.sum())
        if not math.isfinite(log_likelihood):
            require_paths(log_likelihoods)
        emissions = np.zeros(self.emissions.shape)
        emissions.T[used] = emitted
        return Markov(start, transitions, emissions), log_likelihood


def count(symbols: Integers, states: Integers, lengths: Integers, shape: tuple[int, int]) -> Markov:
    """The counts of labelled sequences. `shape` is that of the emissions."""
    n_states, n_symbols = shape
    states = states.astype(np.intp)
    starts = np.cumsum(lengths) - lengths
    is_first = np.zeros(len(states), bool)
    is_first[starts[lengths > 0]] = True

    # Each event is numbered by its cell in the flattened table.
    state_pairs = states[:-1] * n_states + states[1:]
    return Markov(
        start=_count_cells(states[is_first], (n_states,)),
        transitions=_count_cells(state_pairs[~is_first[1:]], (n_states, n_states)),
        emissions=_count_cells(states * n_symbols + symbols, shape),
    )


def _count_cells(cells: Integers, shape: tuple[int, ...]) -> Doubles:
    counts = np.bincount(cells, minlength=math.prod(shape))
    return counts.reshape(shape).astype(float)


def normalized(counts: Doubles) -> Doubles:
    """Each row divided by its sum."""
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


def are_probabilities(rows: Reals) -> bool:
    return rows.size > 0 and _arrays.largest_error(rows) <= SUM_TOLERANCE


def require_symbols(symbols: Integers, alphabet: int, kind: str = "symbol") -> None:
    """Raises unless each is at least 0 and below `alphabet`."""
    if len(symbols) == 0:
        return
    lowest = symbols.item(symbols.argmin())  # quicker than min and max on a few
    highest = symbols.item(symbols.argmax())
    if not 0 <= lowest <= highest < alphabet:
        outside = symbols[(symbols < 0) | (symbols >= alphabet)]
        raise ValueError(f"the {kind} {outside[0]} is outside the range 0 to {alphabet - 1}")
