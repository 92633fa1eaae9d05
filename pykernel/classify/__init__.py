"""Classifiers: `TextClassifier` for texts, and the others for matrices."""

from pykernel.classify.text import METHODS, TextClassifier
lazy from pykernel.classify.estimators import (
    CentroidClassifier,
    GISClassifier,
    KNNClassifier,
    NaiveBayes,
)

__all__ = [
    "METHODS",
    "CentroidClassifier",
    "GISClassifier",
    "KNNClassifier",
    "NaiveBayes",
    "TextClassifier",
]
