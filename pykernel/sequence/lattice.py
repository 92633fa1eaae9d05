"""Viterbi and forward-backward, from log scores."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count


class Scores(NamedTuple):
    """A batch of sequences, as the kernels take it."""

    emissions: NDArray[Any]
    transitions: NDArray[Any]
    start: NDArray[Any] | None
    end: NDArray[Any] | None
    lengths: NDArray[Any]
    symbols: NDArray[Any] | None = None  # each step's row of the emissions, if not its own


def viterbi(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    n_jobs: int | None = 1,
) -> tuple[NDArray[np.int32], Any]:
    """Find the best path. Ties go to the lowest label, from the last step back.

    Parameters
    ----------
    emissions : (steps, labels) log scores. Here and below, -inf forbids a choice.
    transitions : (labels, labels) log scores, indexed [from, to].
    start, end : (labels,) log scores for the first and the last step.
    lengths : for a batch concatenated along the steps, each sequence's length.
    n_jobs : threads for a batch.

    Returns
    -------
    path : (steps,) labels.
    score : the path's score, or with `lengths` an array of one a sequence.

    >>> path, score = viterbi([[1.0, 0.0], [0.0, 2.0]], [[0.0, 0.0], [0.0, 0.0]])
    >>> path.tolist(), score
    ([0, 1], 3.0)
    """
    given = _scores(emissions, transitions, start, end, lengths)
    path, scores = _arrays.viterbi(given, False, _core.thread_count(n_jobs))
    require_paths(scores)
    return path, float(scores[0]) if lengths is None else scores


def forward_backward(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    n_jobs: int | None = 1,
) -> tuple[NDArray[np.floating], Any]:
    """Find each label's probability at each step. The parameters are those of `viterbi`.

    Returns
    -------
    marginals : (steps, labels), float32 if the emissions are, else float64. Rows sum to one.
    log_z : the log of the sum of exp(score) over all paths, or with `lengths` one a sequence.
    """
    given = _scores(emissions, transitions, start, end, lengths)
    marginals, log_z = _arrays.forward_backward(given, True, _core.thread_count(n_jobs))
    require_paths(log_z)
    return marginals, float(log_z[0]) if lengths is None else log_z


def best_paths(
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    n: int = 10,
) -> list[tuple[list[int], float]]:
    """One sequence's `n` best paths with their scores, best first; all, if there are fewer."""
    given = _scores(emissions, transitions, start, end, None)
    return _arrays.best_paths(given, min(require_count("n", n), 1 << 62))


def require_paths(scores: NDArray[np.float64]) -> None:
    if not np.isfinite(scores).all():
        at = np.isfinite(scores).argmin()
        cause = "no path: every one scores -inf" if scores[at] < 0 else "scores that overflow"
        raise ValueError(f"sequence {at} has {cause}")


def as_lengths(lengths: ArrayLike | None, steps: int) -> NDArray[Any]:
    sizes = np.asarray((steps,) if lengths is None else lengths)
    if sizes.ndim != 1 or (sizes.size and sizes.dtype.kind not in "iu"):
        raise ValueError("lengths must be a list of integers")
    return sizes


def split_steps(steps: Any, lengths: NDArray[Any]) -> list[Any]:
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
    return Scores(
        by_step,
        _real("transitions", transitions),
        None if start is None else _real("start", start),
        None if end is None else _real("end", end),
        as_lengths(lengths, len(by_step) if by_step.ndim else 0),
    )


def _real(name: str, given: ArrayLike) -> NDArray[Any]:
    scores = np.asarray(given)
    if scores.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be real numbers, not {scores.dtype}")
    return scores
