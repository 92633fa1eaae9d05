"""From text to sparse rows, and scores that say which columns matter."""

from pykernel.features.vectorizer import TextVectorizer
from pykernel.features.vectors import WordVectors, default_vectors
lazy from pykernel.features.cooccurrence import Cooccurrence
lazy from pykernel.features.feature_counts import FeatureCounts
lazy from pykernel.features.scores import (
    chi_square,
    expected_cross_entropy,
    information_gain,
    mutual_information,
    odds_ratio,
)

__all__ = [
    "Cooccurrence",
    "FeatureCounts",
    "TextVectorizer",
    "WordVectors",
    "chi_square",
    "default_vectors",
    "expected_cross_entropy",
    "information_gain",
    "mutual_information",
    "odds_ratio",
]
