"""Learning a field's own polar words from its unlabelled texts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pykernel._sparse import Rows
from pykernel.classify.linear import Linear
from pykernel.classify.reversal import Twins
from pykernel.features import TextVectorizer
from pykernel.segment import Segmenter
from pykernel.sentiment.base import Doubles, logistic_slope
from pykernel.sentiment.rules import weighed
from pykernel.sentiment.term_weights import TermWeights

ROUNDS = 3
SMOOTHING = 0.25
RULES_IN_LABELS = 0.6  # the rules' say in each round's labels, against the model's 1
RULES_IN_MODEL = 0.25  # and the lexicon's in the final weights


def self_train(
    texts: tuple[str, ...],
    scores: Doubles,
    words: dict[str, float],
    segmenter: Segmenter,
    n_jobs: int | None,
) -> dict[str, Any]:
    """The state of TermWeights that give log odds, from the rules' `scores` for the texts.

    Each round fits naive Bayes to the last round's labels, and labels each text by the others.
    """
    vectorizer = TextVectorizer(
        segmenter, char_ngrams=(1, 2), negation=True, min_df=2, n_jobs=n_jobs
    )
    # Listed twice, the lexicon's words stay terms even if no text has them.
    X = vectorizer.fit_transform([*texts, *[f"{word} 不 {word}" for word in words] * 2])[
        : len(texts)
    ]
    first = scores / np.sqrt([len(text) + 10 for text in texts])
    labelling = first = first / first.std()
    for _ in range(ROUNDS):
        if not labelling.min() < 0 < labelling.max():
            break
        weights, held_out = _naive_bayes(Rows.of(X), np.sign(labelling))
        spread = held_out.std() or 1.0
        weights, held_out = weights / spread, held_out / spread
        threshold = _threshold(held_out, np.sign(first))
        labelling = held_out - threshold + RULES_IN_LABELS * first

    listed = _listed_weights(vectorizer, words)
    listed *= RULES_IN_MODEL / (np.asarray(X @ listed).std() or 1.0)
    slope = logistic_slope((held_out + X @ listed - threshold)[first != 0], first[first != 0] > 0)
    model = Linear((slope * (weights + listed))[:, None], np.array([-slope * threshold]))
    terms, model = Twins(vectorizer._terms()).extend(
        model, np.bincount(X.indices, minlength=X.shape[1])
    )
    vectorizer._adopt(segmenter, vectorizer._fitted | terms.to_state())
    return TermWeights.state_of(vectorizer, *model)


def _naive_bayes(rows: Rows, signs: Doubles) -> tuple[Doubles, Doubles]:
    """Each term's log ratio, and each row's score with its own counts left out."""
    owners = np.repeat(np.arange(rows.height), np.diff(rows.starts))
    shares = [rows.values * (signs[owners] == sign) for sign in (-1, 1)]
    mean = sum(float(share.sum()) for share in shares) / 2
    weights, entries = np.zeros(rows.width), np.zeros(len(owners))
    for sign, share in zip((-1, 1), shares, strict=True):
        counts, scale = np.bincount(rows.columns, share, rows.width), mean / max(share.sum(), 1e-9)
        weights += sign * np.log(counts * scale + SMOOTHING)
        entries += sign * np.log((counts[rows.columns] - share).clip(0) * scale + SMOOTHING)
    return weights, np.bincount(owners, entries * rows.values, rows.height).astype(float)


def _threshold(scores: Doubles, votes: NDArray[Any]) -> float:
    """Of the cuts that agree with the rules about as well as any, the nearest to 0.

    Assuming even classes instead would ruin a field in which most reviews are glad.
    """
    order = np.argsort(scores)
    missed = np.cumsum(votes[order])
    near = scores[order][missed <= missed.min() + 0.3 * np.sqrt(np.count_nonzero(votes))]
    return float(np.clip(0, near.min(), near.max()))


def _listed_weights(vectorizer: TextVectorizer, words: dict[str, float]) -> Doubles:
    plain, negated = weighed(np.array([*words.values()]))
    by_name = dict(zip(words, plain, strict=True)) | {
        f"¬{w}": v for w, v in zip(words, negated, strict=True)
    }
    found = [by_name.get(name, 0.0) for name in vectorizer.get_feature_names_out()]
    return np.asarray(np.array(found) / vectorizer.idf_)
