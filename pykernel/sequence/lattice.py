"""Viterbi and forward-backward, from log scores.

Rabiner (1989), "A tutorial on hidden Markov models and selected applications in speech
recognition", describes both. Each takes time in proportion to steps · labels².
"""

from typing import NamedTuple, Protocol, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count
from pykernel._types import Doubles, Integers, Numbers, Reals

_MAX_PATHS = 1 << 62  # fits the kernel's integer, and is more paths than memory could hold


class Scores(NamedTuple):
    """A batch of sequences, as the kernels take it. The bindings read the fields in this order."""

    emissions: Numbers  # (steps, labels)
    transitions: Numbers  # (from, to)
    start: Numbers | None
    end: Numbers | None
    lengths: Integers
    symbols: Integers | None = None  # each step's row of the emissions, if not its own


class Sliceable(Protocol):
    def __getitem__(self, part: slice, /) -> Self: ...


@overload
def viterbi(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = ...,
    end: ArrayLike | None = ...,
    lengths: None = ...,
    n_jobs: int | None = ...,
) -> tuple[NDArray[np.int32], float]: ...
@overload
def viterbi(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = ...,
    end: ArrayLike | None = ...,
    lengths: ArrayLike = ...,
    n_jobs: int | None = ...,
) -> tuple[NDArray[np.int32], Doubles]: ...
def viterbi(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    n_jobs: int | None = 1,
) -> tuple[NDArray[np.int32], float | Doubles]:
    """Find the best path. Ties go to the lowest label, from the last step back.

    A path's score is the sum of its start, its emissions, its transitions and its end.

    Parameters
    ----------
    emissions : array-like of shape (steps, labels)
        Each label's log score at each step. Here and below, -inf forbids a choice.
    transitions : array-like of shape (labels, labels)
        The log score of one label after another, indexed [from, to].
    start, end : array-like of shape (labels,), default=None
        Log scores added at a sequence's first step and at its last. None adds nothing.
    lengths : array-like of int, default=None
        For a batch concatenated along the steps, each sequence's length. None is one sequence.
    n_jobs : int or None, default=1
        Threads for a batch, or -1 for every core.

    Returns
    -------
    path : ndarray of int32, of shape (steps,)
        Each step's label.
    score : float or ndarray of shape (sequences,)
        The path's score; with `lengths`, one for each sequence.

    Examples
    --------
    >>> path, score = viterbi([[1.0, 0.0], [0.0, 2.0]], [[0.0, 0.0], [0.0, 0.0]])
    >>> path.tolist(), score
    ([0, 1], 3.0)
    """
    given = _scores(emissions, transitions, start, end, lengths)
    path, scores = _arrays.viterbi(given, False, _core.thread_count(n_jobs))
    require_paths(scores)
    if lengths is None:
        return path, float(scores[0])
    return path, scores


@overload
def forward_backward(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = ...,
    end: ArrayLike | None = ...,
    lengths: None = ...,
    n_jobs: int | None = ...,
) -> tuple[Reals, float]: ...
@overload
def forward_backward(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = ...,
    end: ArrayLike | None = ...,
    lengths: ArrayLike = ...,
    n_jobs: int | None = ...,
) -> tuple[Reals, Doubles]: ...
def forward_backward(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    n_jobs: int | None = 1,
) -> tuple[Reals, float | Doubles]:
    """Find each label's probability at each step.

    A path's probability is exp(score) / Z, with its score as in `viterbi`.

    Parameters
    ----------
    emissions : array-like of shape (steps, labels)
        Each label's log score at each step. Here and below, -inf forbids a choice.
    transitions : array-like of shape (labels, labels)
        The log score of one label after another, indexed [from, to].
    start, end : array-like of shape (labels,), default=None
        Log scores added at a sequence's first step and at its last. None adds nothing.
    lengths : array-like of int, default=None
        For a batch concatenated along the steps, each sequence's length. None is one sequence.
    n_jobs : int or None, default=1
        Threads for a batch, or -1 for every core.

    Returns
    -------
    marginals : ndarray of shape (steps, labels)
        Rows sum to one. It is float32 if the emissions are, else float64.
    log_z : float or ndarray of shape (sequences,)
        The log of the sum of exp(score) over all paths; with `lengths`, one for each sequence.
    """
    given = _scores(emissions, transitions, start, end, lengths)
    marginals, log_z = _arrays.forward_backward(given, True, _core.thread_count(n_jobs))
    require_paths(log_z)
    if lengths is None:
        return marginals, float(log_z[0])
    return marginals, log_z


def best_paths(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    n: int = 10,
) -> list[tuple[list[int], float]]:
    """Find one sequence's `n` best paths.

    Parameters
    ----------
    emissions : array-like of shape (steps, labels)
        Each label's log score at each step. Here and below, -inf forbids a choice.
    transitions : array-like of shape (labels, labels)
        The log score of one label after another, indexed [from, to].
    start, end : array-like of shape (labels,), default=None
        Log scores added at a sequence's first step and at its last. None adds nothing.
    n : int, default=10
        How many paths to find. If there are fewer, all are given.

    Returns
    -------
    list of (list of int, float)
        Each path's labels and its score, best first.
    """
    given = _scores(emissions, transitions, start, end, None)
    count = min(require_count("n", n), _MAX_PATHS)
    return _arrays.best_paths(given, count)


def require_paths(scores: Doubles) -> None:
    """Raises unless each sequence's score is finite."""
    if not np.isfinite(scores).all():
        at = np.isfinite(scores).argmin()
        cause = "no path: every one scores -inf" if scores[at] < 0 else "scores that overflow"
        raise ValueError(f"sequence {at} has {cause}")


def as_lengths(lengths: ArrayLike | None, steps: int) -> Integers:
    """A user's `lengths` as an array. None is one sequence of all the steps."""
    sizes = np.asarray((steps,) if lengths is None else lengths)
    if sizes.ndim != 1 or (sizes.size and sizes.dtype.kind not in "iu"):
        raise ValueError("lengths must be a list of integers")
    return sizes


def split_steps[Batch: Sliceable](steps: Batch, lengths: Integers) -> list[Batch]:
    """A batch's list or array of steps, as one for each sequence."""
    ends = np.cumsum(lengths).tolist()
    return [steps[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _scores(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None,
    end: ArrayLike | None,
    lengths: ArrayLike | None,
) -> Scores:
    by_step = _real("emissions", emissions)
    steps = len(by_step) if by_step.ndim else 0
    return Scores(
        by_step,
        _real("transitions", transitions),
        None if start is None else _real("start", start),
        None if end is None else _real("end", end),
        as_lengths(lengths, steps),
    )


def _real(name: str, given: ArrayLike) -> Numbers:
    scores = np.asarray(given)
    if scores.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be real numbers, not {scores.dtype}")
    return scores
