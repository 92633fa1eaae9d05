"""Training a GatedPredictor: a logistic regression for the feeling, and one for the gate.

A weight is the sum of a part of its own and a part that it shares with its like:

    weights = own + traits @ shared

A word's traits are its vector, and a lexicon entry's are its polarity and emotion. So a word that
the examples lack still gets a weight, and the model needs no vectors when it serves.
"""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from pykernel._types import Doubles, Floats, Indices, SparseMatrix
from pykernel.classify.gated import GatedPredictor
from pykernel.classify.linear import Linear
from pykernel.classify.packing import pack
from pykernel.classify.scorer import scorer_state
from pykernel.classify.weighted_matcher import USUAL_WINDOW, WeightedMatcher
from pykernel.features import TextVectorizer, default_vectors
from pykernel.features.compiled import CompiledVectorizer
from pykernel.features.constructions import PAIR
from pykernel.features.matcher import Matcher
from pykernel.segment import default_segmenter
from pykernel.sentiment import Lexicon
from pykernel.sentiment.lexicon.categories import CLASSES, coarse
from pykernel.sentiment.lexicon.entry import polarity_score

if TYPE_CHECKING:
    from pykernel._container import State

# These were chosen on training texts of corpora that were left out whole.
DAMPING = 0.5
MIN_TEXTS = 4  # of a term
MAX_TERMS = 120_000
COMMON_WORDS = 40_000  # of the vectors', which are terms even if no example has them
VECTOR_SCALE = 1.0  # the larger a trait's scale, the less its shared weights are held back
TRAIT_SCALE = 5.0
ENTRY_SCALE = 0.25  # of an entry's own part
COST = 2.0  # the inverse of the penalty
ITERATIONS = 80
SHORT_TEXT = 20  # characters
# The gate's bias is not learnt, so that a text with nothing known in it has no feeling.
GATE_BIAS = -2.0
GATE_SHIFT = 1.0  # added after training: the corpora say "none" of many a mild feeling


class Lesson(NamedTuple):
    """An example. It teaches the gate if `gate_weight` is above 0, and so for the feeling."""

    text: str
    feelings: tuple[str, ...]  # any of these may be right; none means no feeling
    weight: float
    gate_weight: float


class Traits(NamedTuple):
    columns: Indices  # of the features that have these traits
    values: Floats  # (columns, traits)


class Features:
    """A text's TF-IDF row, and then its mentions of each entry: plain, and reversed."""

    def __init__(self, texts: Sequence[str]) -> None:
        lexicon = Lexicon.bundled()
        self.matcher = Matcher.of(lexicon, lexicon.modifiers(), USUAL_WINDOW)
        common = [[word] for word in default_vectors().words[:COMMON_WORDS]]
        settings = TextVectorizer(
            char_ngrams=(1, 2), negation=True, min_df=MIN_TEXTS, max_features=MAX_TERMS
        )
        self.vectorizer: CompiledVectorizer = settings.fit([*texts, *common * MIN_TEXTS]).compiled_
        self.traits = [*self._word_traits(), self._entry_traits(lexicon)]

    def _word_traits(self) -> list[Traits]:
        """A negated word shares its weights with the other negated words."""
        terms = self.vectorizer.terms()
        names = terms.names().tolist()
        found = []
        for negated in (False, True):
            is_word = np.array([not name.endswith("]") for name in names])
            columns = np.flatnonzero(is_word & (terms.are_negated() == negated))
            words = [[names[column][negated:]] for column in columns]
            found.append(Traits(columns, VECTOR_SCALE * default_vectors().embed(words)))
        return found

    def _entry_traits(self, lexicon: Lexicon) -> Traits:
        rows = []
        for word in lexicon:
            score = polarity_score(lexicon[word])
            families = {coarse(sense.category) for sense in lexicon[word] if sense.category}
            kinds = [True, len(word) == 1, bool(PAIR.fullmatch(word))]
            leanings = [share * kind for kind in kinds for share in (score > 0, score < 0)]
            rows.append(
                [*leanings, max(score, 0), min(score, 0), *(name in families for name in CLASSES)]
            )
        values = np.kron(np.eye(2), np.array(rows)) * TRAIT_SCALE / ENTRY_SCALE
        return Traits(self.vectorizer.n_terms + np.arange(len(values)), values.astype(np.float32))

    def of(self, texts: Sequence[str], *, with_terms: bool = True) -> SparseMatrix:
        found = self.matcher.mentions(texts)
        factors = ENTRY_SCALE * np.bincount(found.texts)[found.texts] ** -DAMPING
        shape = len(texts), self.matcher.n_terms
        mentions = [
            sparse.csr_array((factors * strengths, (found.texts, found.terms)), shape)
            for strengths in (found.plain, found.reversed)
        ]
        terms = self.vectorizer.transform(texts if with_terms else [""] * len(texts)).to_matrix()
        return sparse.csr_array(sparse.hstack([terms, *mentions], format="csr", dtype=np.float32))


def _regress(
    rows: SparseMatrix, traits: list[Traits], allowed: Doubles, weights: Doubles, bias: float
) -> Doubles:
    """(features, classes). It minimises |parts|² / (2 · COST) - Σ weight · log P(allowed).

    The first class's weights stay 0 if there are only two. The others' logits start from `bias`.
    """
    used = np.flatnonzero(weights)
    rows = rows[used]
    transposed = rows.T.tocsr()
    allowed = allowed[used]
    weights = weights[used]
    n_fixed = int(allowed.shape[1] == 2)
    width = allowed.shape[1] - n_fixed
    bounds = np.cumsum([rows.shape[1], *(each.values.shape[1] for each in traits)])
    # A feature's steps are scaled to its curvature, or the commonest would set the pace of all.
    spread = np.asarray(transposed.power(2) @ weights)
    spreads = [spread, *((each.values**2).T @ spread[each.columns] for each in traits)]
    steps = (1 / np.sqrt(1 / COST + 0.1 * np.concatenate(spreads)))[:, None]

    def combined(parts: Doubles) -> Floats:
        own, *shared = np.split(parts.astype(np.float32), bounds[:-1])
        for each, part in zip(traits, shared, strict=True):
            own[each.columns] += each.values @ part
        return own

    def loss(flat: Doubles) -> tuple[float, Doubles]:
        parts = steps * flat.reshape(-1, width)
        logits = np.pad(rows @ combined(parts) + bias, ((0, 0), (n_fixed, 0))).astype(float)
        chances = special.softmax(logits, axis=1)
        right = (chances * allowed).sum(axis=1) + 1e-30
        errors = weights[:, None] * chances * (1 - allowed / right[:, None])
        own = transposed @ errors[:, n_fixed:].astype(np.float32)
        slopes = np.vstack([own, *(each.values.T @ own[each.columns] for each in traits)])
        value = -weights @ np.log(right) + (parts**2).sum() / (2 * COST)
        return value, (steps * (slopes + parts / COST)).ravel()

    start = np.zeros(bounds[-1] * width)
    found = optimize.minimize(
        loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS, "maxcor": 6}
    )
    return np.pad(combined(steps * found.x.reshape(-1, width)), ((0, 0), (n_fixed, 0))).astype(
        float
    )


def train_gated(lessons: Sequence[Lesson], labels: Sequence[str]) -> GatedPredictor:
    """`labels` are the feelings, and last their absence."""
    texts = [lesson.text for lesson in lessons]
    features = Features(texts)
    # Some lessons are taught again by their mentions alone. Otherwise the terms, which know less of
    # negation and nothing of rare words, would take nearly all the credit.
    again = [lesson for lesson in lessons if len(lesson.text) <= SHORT_TEXT]
    mentions = features.of([lesson.text for lesson in again], with_terms=False)
    has_mention = np.diff(mentions.indptr) > 0
    rows = sparse.csr_array(sparse.vstack([features.of(texts), mentions[has_mention]]))
    lessons = [*lessons, *compress(again, has_mention)]
    allowed = np.array(
        [[name in lesson.feelings for name in labels[:-1]] for lesson in lessons], float
    )
    has_any = allowed.any(axis=1)
    weights = np.array([lesson.weight for lesson in lessons]) * has_any
    feelings = _regress(rows, features.traits, allowed, weights, 0)
    gate_weights = np.array([lesson.gate_weight for lesson in lessons])
    sides = np.column_stack([~has_any, has_any]).astype(float)
    gate = _regress(rows, features.traits, sides, gate_weights, GATE_BIAS)
    table = np.column_stack([feelings, gate[:, 1]])

    n_terms = features.vectorizer.n_terms
    bias = np.append(np.zeros(len(labels) - 1), GATE_BIAS + GATE_SHIFT)
    terms = pack(features.vectorizer, Linear(table[:n_terms], bias))
    plain, negated = np.split(ENTRY_SCALE * table[n_terms:], 2)
    state: State = {
        "labels": list(labels),
        "damping": DAMPING,
        "terms": scorer_state(terms),
        **WeightedMatcher.of(features.matcher, plain, negated).to_state(),
    }
    return GatedPredictor(state, default_segmenter())
