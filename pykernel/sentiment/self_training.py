"""Learning a field's own polar words from its unlabelled texts."""

from typing import Any

import numpy as np

from pykernel._sparse import Csr
from pykernel.classify.calibration import logistic_slope
from pykernel.classify.linear import Linear
from pykernel.classify.reversal import add_twins
from pykernel.features import TextVectorizer
from pykernel.features.matcher import fold
from pykernel.segment import Segmenter
from pykernel.sentiment.base import Doubles
from pykernel.sentiment.rules import weighed
from pykernel.sentiment.term_weights import TermWeights

# All were chosen on parts of the training reviews, resampled to between 2% and 98% of complaints.
HALF_TRUST = 50  # texts' worth of evidence on the smaller side
LEAST_TRUST = 0.55  # under this, self-training learns mostly the rules' errors
FULL_TRUST = 0.8
ROUNDS = 2
SMOOTHING = 0.25
SHARPNESS = 2.0  # a text counts for its side by tanh(SHARPNESS · its score)
RULES_IN_LABELS = 0.6  # the rules' say in each round's labels, against the model's 1
RULES_IN_MODEL = 0.15  # and the lexicon's in the final weights


def self_train(
    texts: tuple[str, ...],
    scores: Doubles,
    words: dict[str, float],
    segmenter: Segmenter,
    n_jobs: int | None,
) -> dict[str, Any] | None:
    """The state of TermWeights that give log odds, from the rules' `scores` for distinct texts.

    Each round fits naive Bayes to the last round's labels, and labels each text by the others.
    The smaller one side is, the more say the rules keep. None means that they keep it all.
    """
    by_rules = scores / np.sqrt([len(text) + 10 for text in texts])
    trust = _trust(by_rules)
    if trust < LEAST_TRUST:
        return None
    by_rules /= by_rules.std()

    vectorizer = TextVectorizer(
        segmenter, char_ngrams=(1, 2), negation=True, min_df=2, n_jobs=n_jobs
    )
    # Listed twice, the lexicon's words stay terms even if no text has them.
    reminders = [f"{word} 不 {word}" for word in words] * 2
    X = vectorizer.fit_transform([*texts, *reminders])[: len(texts)]
    rows = Csr.of(X)

    labelling = by_rules
    for _ in range(ROUNDS):
        weights, held_out = _naive_bayes(rows, np.tanh(SHARPNESS * labelling))
        spread = held_out.std() or 1.0
        weights /= spread
        held_out /= spread
        labelling = held_out - _threshold(held_out, by_rules, trust)
        labelling += (RULES_IN_LABELS + 1 - trust) * by_rules

    listed = _listed_weights(vectorizer, words)
    listed *= (RULES_IN_MODEL + 1 - trust) / (np.asarray(X @ listed).std() or 1.0)
    combined = held_out + X @ listed
    threshold = _threshold(combined, by_rules, trust)
    judged = by_rules != 0
    slope = logistic_slope(combined[judged] - threshold, by_rules[judged] > 0)
    model = Linear((slope * (weights + listed))[:, None], np.array([-slope * threshold]))
    return TermWeights.packed(vectorizer, add_twins(vectorizer, model, rows))


def _trust(by_rules: Doubles) -> float:
    """From 0 to 1: near 1 if the rules find much evidence for each side, and about as much."""
    praise = float(by_rules.clip(min=0).sum())
    blame = -float(by_rules.clip(max=0).sum())
    share = min(praise, blame) / (praise + blame or 1)
    smaller_side = share * len(by_rules)
    return 4 * share * (1 - share) * smaller_side / (smaller_side + HALF_TRUST)


def _naive_bayes(rows: Csr, labels: Doubles) -> tuple[Doubles, Doubles]:
    """Each term's log ratio, and each row's score with its own counts left out.

    A label runs from -1 to 1, and its size is how much the row counts for its side.
    """
    owners = np.repeat(np.arange(rows.height), np.diff(rows.indptr))
    shares = [rows.data * (sign * labels).clip(min=0)[owners] for sign in (-1, 1)]
    mean = sum(float(share.sum()) for share in shares) / 2
    weights, entries = np.zeros(rows.width), np.zeros(len(owners))
    for sign, share in zip((-1, 1), shares, strict=True):
        counts, scale = np.bincount(rows.indices, share, rows.width), mean / max(share.sum(), 1e-9)
        weights += sign * np.log(counts * scale + SMOOTHING)
        entries += sign * np.log((counts[rows.indices] - share).clip(0) * scale + SMOOTHING)
    return weights, np.bincount(owners, entries * rows.data, rows.height).astype(float)


def _threshold(scores: Doubles, by_rules: Doubles, trust: float) -> float:
    """The score that parts the sides.

    The cut that agrees best with the rules is the most accurate, but where one side is small it
    gives that side up. A cut that calls as many texts positive as the rules do keeps both recalls.
    """
    order = np.argsort(scores)
    missed = np.cumsum(np.sign(by_rules[order]))
    near = scores[order][missed <= missed.min() + 0.3 * np.sqrt(np.count_nonzero(by_rules))]
    agreeing = np.clip(0, near.min(), near.max())
    matching = np.quantile(scores, np.mean(by_rules <= 0))
    return float(np.interp(trust, [LEAST_TRUST, FULL_TRUST], [matching, agreeing]))


def _listed_weights(vectorizer: TextVectorizer, words: dict[str, float]) -> Doubles:
    """The lexicon's weight for each column that is one of its words, plain or negated."""
    plain, negated = weighed(np.array([*words.values()]))
    by_name = dict(zip(words, plain, strict=True))
    by_name |= {f"¬{word}": weight for word, weight in zip(words, negated, strict=True)}
    longest = max(map(len, by_name))
    names = [name[: longest + 1] for name in vectorizer.get_feature_names_out()]
    found = [by_name.get(name, 0.0) for name in fold(names, vectorizer.segmenter_)]
    return np.asarray(np.array(found) / vectorizer.idf_)
