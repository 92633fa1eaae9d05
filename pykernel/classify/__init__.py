"""Classifiers: `TextClassifier` for texts, and the others for matrices."""

from pykernel._lazy import lazy_attributes
from pykernel.classify.text import METHODS, TextClassifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pykernel.classify.estimators import (
        CentroidClassifier,
        GISClassifier,
        KNNClassifier,
        NaiveBayes,
    )
else:  # they import scikit-learn
    __getattr__ = lazy_attributes(
        __name__,
        dict.fromkeys(
            ["CentroidClassifier", "GISClassifier", "KNNClassifier", "NaiveBayes"], "estimators"
        ),
    )

__all__ = [
    "METHODS",
    "CentroidClassifier",
    "GISClassifier",
    "KNNClassifier",
    "NaiveBayes",
    "TextClassifier",
]
