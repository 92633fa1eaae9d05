"""Viterbi and forward-backward, from log scores."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel import _arrays


def viterbi(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
) -> tuple[NDArray[np.int32], Any]:
    """Find the best path. Ties go to the lowest label, from the last step back.

    Parameters
    ----------
    emissions : (steps, labels) log scores. Here and below, -inf forbids a choice.
    transitions : (labels, labels) log scores, indexed [from, to].
    start, end : (labels,) log scores for the first and the last step.
    lengths : for a batch concatenated along the steps, each sequence's length.

    Returns
    -------
    path : (steps,) labels.
    score : the path's score, or with `lengths` an array of one a sequence.

    >>> path, score = viterbi([[1.0, 0.0], [0.0, 2.0]], [[0.0, 0.0], [0.0, 0.0]])
    >>> path.tolist(), score
    ([0, 1], 3.0)
    """
    return _solve(_arrays.viterbi, emissions, transitions, start, end, lengths)


def forward_backward(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
) -> tuple[NDArray[np.floating], Any]:
    """Find each label's probability at each step. The parameters are those of `viterbi`.

    Returns
    -------
    marginals : (steps, labels), float32 if the emissions are, else float64. Rows sum to one.
    log_z : the log of the sum of exp(score) over all paths, or with `lengths` one a sequence.
    """
    return _solve(_arrays.forward_backward, emissions, transitions, start, end, lengths)


def _solve(
    kernel: Callable[..., tuple[NDArray[Any], NDArray[np.float64]]],
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None,
    end: ArrayLike | None,
    lengths: ArrayLike | None,
) -> tuple[NDArray[Any], Any]:
    scores = _log_scores("emissions", emissions, keep_float32=True)
    sizes = np.asarray(scores.shape[:1] if lengths is None else lengths)
    if sizes.ndim != 1 or (sizes.size and sizes.dtype.kind not in "iu"):
        raise ValueError("lengths must be a list of integers")
    by_step, by_sequence = kernel(
        scores,
        _log_scores("transitions", transitions),
        None if start is None else _log_scores("start", start),
        None if end is None else _log_scores("end", end),
        np.ascontiguousarray(sizes, np.int64),
    )
    return by_step, float(by_sequence[0]) if lengths is None else by_sequence


def _log_scores(name: str, given: ArrayLike, keep_float32: bool = False) -> NDArray[Any]:
    scores = np.asarray(given)
    if scores.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be real numbers, not {scores.dtype}")
    single = keep_float32 and scores.dtype == np.float32
    return np.ascontiguousarray(scores, np.float32 if single else np.float64)
