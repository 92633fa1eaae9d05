"""From text to sparse rows, and scores that say which columns matter."""

from pykernel._lazy import lazy_attributes
from pykernel.features.selection import SCORES
from pykernel.features.vectorizer import TextVectorizer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pykernel.features.cooccurrence import Cooccurrence
    from pykernel.features.feature_counts import FeatureCounts
    from pykernel.features.scores import (
        chi_square,
        expected_cross_entropy,
        information_gain,
        mutual_information,
        odds_ratio,
    )
else:
    __getattr__ = lazy_attributes(
        __name__,
        dict.fromkeys(SCORES, "scores")
        | {"Cooccurrence": "cooccurrence", "FeatureCounts": "feature_counts"},
    )

__all__ = [
    "Cooccurrence",
    "FeatureCounts",
    "TextVectorizer",
    "chi_square",
    "expected_cross_entropy",
    "information_gain",
    "mutual_information",
    "odds_ratio",
]
