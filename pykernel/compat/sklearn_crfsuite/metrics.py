"""Scores of label sequences. The `flat_` ones are scikit-learn's, over all steps."""

from collections.abc import Iterable
from typing import Any

from sklearn import metrics

from pykernel._types import Doubles, Label
from pykernel.compat.sklearn_crfsuite.utils import flatten

Labels = Iterable[Iterable[Label]]


def flat_accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    """Find the share of steps that have the right label.

    Parameters
    ----------
    y_true, y_pred : iterable of iterables
        The true and the predicted labels, for each sequence.

    Returns
    -------
    float
        From 0 to 1.
    """
    score: float = metrics.accuracy_score(flatten(y_true), flatten(y_pred))
    return score


def flat_precision_score(y_true: Labels, y_pred: Labels, **options: object) -> float | Doubles:
    """Find how many of the steps that were given a label truly have it.

    Parameters
    ----------
    y_true, y_pred : iterable of iterables
        The true and the predicted labels, for each sequence.
    **options : dict
        For scikit-learn's `precision_score`, such as `average="macro"`.

    Returns
    -------
    float or ndarray
        The score, or with `average=None` one for each label.
    """
    score: float | Doubles = metrics.precision_score(flatten(y_true), flatten(y_pred), **options)
    return score


def flat_recall_score(y_true: Labels, y_pred: Labels, **options: object) -> float | Doubles:
    """Find how many of the steps that truly have a label were given it.

    Parameters
    ----------
    y_true, y_pred : iterable of iterables
        The true and the predicted labels, for each sequence.
    **options : dict
        For scikit-learn's `recall_score`, such as `average="macro"`.

    Returns
    -------
    float or ndarray
        The score, or with `average=None` one for each label.
    """
    score: float | Doubles = metrics.recall_score(flatten(y_true), flatten(y_pred), **options)
    return score


def flat_f1_score(y_true: Labels, y_pred: Labels, **options: object) -> float | Doubles:
    """Find the harmonic mean of precision and recall, over all steps.

    Parameters
    ----------
    y_true, y_pred : iterable of iterables
        The true and the predicted labels, for each sequence.
    **options : dict
        For scikit-learn's `f1_score`, such as `average="macro"`.

    Returns
    -------
    float or ndarray
        The score, or with `average=None` one for each label.
    """
    score: float | Doubles = metrics.f1_score(flatten(y_true), flatten(y_pred), **options)
    return score


def flat_fbeta_score(
    y_true: Labels, y_pred: Labels, beta: float, **options: object
) -> float | Doubles:
    """Find a weighted harmonic mean of precision and recall, over all steps.

    Parameters
    ----------
    y_true, y_pred : iterable of iterables
        The true and the predicted labels, for each sequence.
    beta : float
        Above 1 it favours recall, and below 1 precision.
    **options : dict
        For scikit-learn's `fbeta_score`, such as `average="macro"`.

    Returns
    -------
    float or ndarray
        The score, or with `average=None` one for each label.
    """
    score: float | Doubles = metrics.fbeta_score(
        flatten(y_true), flatten(y_pred), beta=beta, **options
    )
    return score


def flat_classification_report(
    y_true: Labels, y_pred: Labels, labels: Iterable[Label] | None = None, **options: object
) -> str | dict[str, Any]:
    """Tabulate each label's precision, recall and F1, over all steps.

    Parameters
    ----------
    y_true, y_pred : iterable of iterables
        The true and the predicted labels, for each sequence.
    labels : list or None, default=None
        The labels to show, in this order. None is all.
    **options : dict
        For scikit-learn's `classification_report`, such as `digits=3`.

    Returns
    -------
    str or dict
        The table; a dict with `output_dict=True`.
    """
    report: str | dict[str, Any] = metrics.classification_report(
        flatten(y_true), flatten(y_pred), labels=labels, **options
    )
    return report


def sequence_accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    """Find the share of sequences that are right at every step.

    Parameters
    ----------
    y_true, y_pred : iterable of iterables
        The true and the predicted labels, for each sequence.

    Returns
    -------
    float
        From 0 to 1, and 0 if there are no sequences.
    """
    right = [list(a) == list(b) for a, b in zip(y_true, y_pred, strict=True)]
    return sum(right) / len(right) if right else 0
