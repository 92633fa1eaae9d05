"""The features that every classifier learns from, unless it is given others."""

from __future__ import annotations

from pykernel.features.vectorizer import TextVectorizer
from pykernel.segment import Segmenter

# Bounds the model: 600 KB of weights a class, and 5 MB of vocabulary.
MAX_TERMS = 300_000
# With fewer texts than this, a term that is seen once is still worth keeping. Set by judgement.
SMALL_CORPUS = 2_000


def default_features(
    segmenter: Segmenter | None, n_texts: int, n_jobs: int | None
) -> TextVectorizer:
    """Words and character 1- and 2-grams, each with a second form for when it is negated."""
    return TextVectorizer(
        segmenter,
        char_ngrams=(1, 2),
        negation=True,
        min_df=1 if n_texts < SMALL_CORPUS else 2,
        max_features=MAX_TERMS,
        n_jobs=n_jobs,
    )
