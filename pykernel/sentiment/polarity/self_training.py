"""Learning a field's own polar words from its unlabelled texts."""

from collections.abc import Sequence

import numpy as np

from pykernel._sparse import Csr
from pykernel._types import Doubles
from pykernel.classify.bayes import Multinomial
from pykernel.classify.calibration import logistic_slope
from pykernel.classify.linear import Linear
from pykernel.classify.negated_terms import add_negated_terms
from pykernel.features import TextVectorizer
from pykernel.features.matcher import fold
from pykernel.sentiment.polarity.rules import RuleScorer, plain_and_negated
from pykernel.sentiment.term_scorer import TermScorer

# These were chosen on parts of the training reviews, resampled to between 2% and 98% of complaints.
HALF_TRUST = 50  # texts' worth of evidence on the smaller side
LEAST_TRUST = 0.55  # under this, self-training learns mostly the rules' errors
FULL_TRUST = 0.8
ROUNDS = 2
SMOOTHING = 0.25
SHARPNESS = 2.0  # a text counts for its side by tanh(SHARPNESS · its score)
RULES_IN_LABELS = 0.6  # the rules' say in each round's labels, against the model's 1
RULES_IN_MODEL = 0.15  # and the lexicon's in the final weights

# These were set by judgement.
LENGTH_OFFSET = 10  # characters: without it, the shortest texts would seem the surest
TIE_MARGIN = 0.3  # in standard errors: thresholds that agree with the rules so nearly are as good


def self_train(
    texts: Sequence[str], rules: RuleScorer, words: dict[str, float], n_jobs: int | None
) -> TermScorer | None:
    """A scorer that gives log odds. `words` are the lexicon's, with their polarity scores.

    Each round fits naive Bayes to the last round's labels, and labels each text by the others.
    The smaller one side is, the more say the rules keep. None means that they keep it all.
    """
    texts = tuple(dict.fromkeys(texts))  # or a text's copies would vouch for its label
    by_rules = rules.scores(texts, n_jobs) / np.sqrt([len(text) + LENGTH_OFFSET for text in texts])
    trust = _trust(by_rules)
    if trust < LEAST_TRUST:
        return None
    by_rules /= by_rules.std()

    vectorizer = TextVectorizer(
        rules.segmenter, char_ngrams=(1, 2), negation=True, min_df=2, n_jobs=n_jobs
    )
    # Listed twice, the lexicon's words stay terms even if no text has them.
    reminders = [f"{word} 不 {word}" for word in words] * 2
    X = vectorizer.fit_transform([*texts, *reminders])[: len(texts)]
    rows = Csr.of(X)

    labelling = by_rules
    for _ in range(ROUNDS):
        weights, held_out = _leave_one_out_bayes(rows, np.tanh(SHARPNESS * labelling))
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
    return TermScorer.of(*add_negated_terms(vectorizer.compiled_, model, rows, None))


def _trust(by_rules: Doubles) -> float:
    """From 0 to 1: near 1 if the rules find much evidence for each side, and about as much."""
    praise = float(by_rules.clip(min=0).sum())
    blame = -float(by_rules.clip(max=0).sum())
    share = min(praise, blame) / (praise + blame or 1)
    smaller_side = share * len(by_rules)
    return 4 * share * (1 - share) * smaller_side / (smaller_side + HALF_TRUST)


def _leave_one_out_bayes(rows: Csr, labels: Doubles) -> tuple[Doubles, Doubles]:
    """Each term's log ratio, and each row's score with its own counts left out.

    A label runs from -1 to 1, and its size is how much the row counts for its side. Both sides'
    counts are scaled to one total, so an unseen term is as likely on either, and the lifts suffice.
    """
    owners = np.repeat(np.arange(rows.height), np.diff(rows.indptr))
    signs = (-1, 1)
    shares = [rows.data * (sign * labels).clip(min=0)[owners] for sign in signs]
    total = sum(float(share.sum()) for share in shares) / 2
    side = Multinomial(np.array([total]), rows.width, SMOOTHING)

    weights = np.zeros(rows.width)
    entry_weights = np.zeros(len(owners))
    for sign, share in zip(signs, shares, strict=True):
        counts = np.bincount(rows.indices, share, rows.width)
        counts_of_others = (counts[rows.indices] - share).clip(0)
        scale = total / max(share.sum(), 1e-9)
        weights += sign * side.log_lift(counts * scale)
        entry_weights += sign * side.log_lift(counts_of_others * scale)
    return weights, np.bincount(owners, entry_weights * rows.data, rows.height).astype(float)


def _threshold(scores: Doubles, by_rules: Doubles, trust: float) -> float:
    """The score that parts the sides.

    The cut that agrees best with the rules is the most accurate, but where one side is small it
    gives that side up. A cut that calls as many texts positive as the rules do keeps both recalls.
    """
    order = np.argsort(scores)
    missed = np.cumsum(np.sign(by_rules[order]))
    margin = TIE_MARGIN * np.sqrt(np.count_nonzero(by_rules))
    near = scores[order][missed <= missed.min() + margin]
    agreeing = np.clip(0, near.min(), near.max())
    matching = np.quantile(scores, np.mean(by_rules <= 0))
    return float(np.interp(trust, [LEAST_TRUST, FULL_TRUST], [matching, agreeing]))


def _listed_weights(vectorizer: TextVectorizer, words: dict[str, float]) -> Doubles:
    """The lexicon's weight for each column that is one of its words, plain or negated."""
    plain, negated = plain_and_negated(np.array([*words.values()]))
    by_name = dict(zip(words, plain, strict=True))
    by_name |= {f"¬{word}": weight for word, weight in zip(words, negated, strict=True)}
    longest = max(map(len, by_name))
    names = [name[: longest + 1] for name in vectorizer.get_feature_names_out()]
    found = [by_name.get(name, 0.0) for name in fold(names, vectorizer.segmenter_)]
    return np.asarray(np.array(found) / vectorizer.idf_)
