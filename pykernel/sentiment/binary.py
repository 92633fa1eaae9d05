"""Labels and probabilities for the models that choose between two classes."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from pykernel._labels import encode_labels
from pykernel._types import Classes, Doubles, Label

_SIDES = np.array([-0.5, 0.5])


def two_classes(labels: Iterable[object], count: int) -> tuple[list[Label], Classes]:
    names, classes = encode_labels(labels, count)
    if len(names) != 2:
        raise ValueError(f"the labels must name two classes, not {len(names)}")
    return names.tolist(), classes


def binary_proba(log_odds: Doubles) -> Doubles:
    """(texts, 2): the probabilities of the first class and of the second."""
    # The logistic function, in a form that cannot overflow.
    return np.asarray(0.5 + np.tanh(log_odds / 2)[:, None] * _SIDES)


def likelier(labels: Sequence[Label], log_odds: float) -> tuple[Label, float]:
    """The more probable side of `binary_proba`, for one text."""
    return labels[log_odds > 0], 0.5 + math.tanh(abs(log_odds) / 2) / 2


def likelier_of_each(labels: Sequence[Label], probabilities: Doubles) -> list[tuple[Label, float]]:
    """The most probable label in each row."""
    answers = map(labels.__getitem__, probabilities.argmax(axis=1).tolist())
    return list(zip(answers, probabilities.max(axis=1).tolist(), strict=True))
