"""The fuzzy sets low, medium and high over a score (Song, He and Fu)."""

import numpy as np
from numpy.typing import ArrayLike

from pykernel._types import Doubles

MAX_ITERATIONS = 100  # a guard
# The share at each end that is clipped, or a few extreme scores would take a centre to themselves.
# Chosen on training sentences.
TAIL = 0.1
NUDGE = 0.1  # in standard deviations: it parts the first centres even where most scores are equal


def three_means(values: Doubles) -> Doubles:
    """The centres of one-dimensional k-means, rising."""
    values = np.clip(values, *np.quantile(values, [TAIL, 1 - TAIL]))
    centres = np.quantile(values, [1 / 6, 1 / 2, 5 / 6])
    centres += np.array([-1, 0, 1]) * (NUDGE * values.std() + 1e-9)
    for _ in range(MAX_ITERATIONS):
        nearest = np.searchsorted((centres[1:] + centres[:-1]) / 2, values)
        sizes = np.bincount(nearest, minlength=3)
        moved = np.where(sizes > 0, np.bincount(nearest, values, 3) / np.maximum(sizes, 1), centres)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return np.asarray(centres)


def memberships(values: Doubles, centres: ArrayLike) -> Doubles:
    """(values, 3): in low, medium and high, each a triangle on its centre. Rows sum to one."""
    peaks_at = np.asarray(centres, float)
    return np.stack([np.interp(values, peaks_at, heights) for heights in np.eye(3)], axis=1)
