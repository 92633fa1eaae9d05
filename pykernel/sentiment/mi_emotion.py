"""Emotions from how words keep company with an ontology's (Chen and Li 2015)."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_choice, require_count
from pykernel.features.matcher import Matcher, ModifierWindow, Stream
from pykernel.segment import Segmenter
from pykernel.sentiment.base import Doubles, State
from pykernel.sentiment.emotion import EmotionModel, Ontology, state_of, with_evidence
from pykernel.sentiment.lexicon import Lexicon

SMOOTHING = 5.0
MIN_COUNT = 3
PRIOR = 0.6  # the power of the corpus's shares of the emotions
OWN = 0.15  # what a tag adds to its own category, however rare it is
TELLING = 1.0  # a PMI that makes an unlisted word evidence of emotion


class MIEmotion(EmotionModel):
    """Learns from unlabelled texts what every word says of each emotion.

    A lexicon's words are tags of their categories. Fitting compiles each word's PMI with them into
    a table, so predicting needs no corpus and changes nothing.

    Parameters
    ----------
    lexicon, fine, language : as in BayesEmotion.
    method : "smoothed" sums each word's smoothed PMI with all of a category's tags. "paper" keeps
        a few tags, updates the words' weights, and chooses by degree centrality.
    sampling, n_tags : how the paper's form keeps about so many tags: the exemplars of "cluster",
        at "random", or only the categories' "names".

    Attributes
    ----------
    tags_ : those that the paper's form kept, for each category.
    """

    METHODS = "smoothed", "paper"

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "smoothed",
        sampling: str = "cluster",
        n_tags: int = 10,
        fine: bool = False,
        language: str = "en",
        random_state: int | None = 0,
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.sampling = sampling
        self.n_tags = n_tags
        self.fine = fine
        self.language = language
        self.random_state = random_state
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        """Reads the texts once, so a generator will do. Labels are not used."""
        lexicon, segmenter = self._given()
        require_choice("sampling", self.sampling, ("cluster", "random", "names"))
        ontology = Ontology.of(lexicon, fine=self.fine)
        stream = Matcher.of(ontology.words, segmenter=segmenter).stream(texts, self.n_jobs)
        if set(ontology.words).isdisjoint(stream.words):
            raise ValueError("the texts hold none of the lexicon's emotion words")
        if self.method == "smoothed":
            return self._adopt(_smoothed(stream, ontology, lexicon, segmenter), segmenter)

        from pykernel.sentiment.tag_sampling import associations, prior_weights

        count = require_count("n_tags", self.n_tags)
        table, tags = associations(stream, ontology, self.sampling, count, self.random_state)
        table *= prior_weights(stream, table)[:, None]
        kept = np.flatnonzero(table.any(axis=1))
        words, listed = [stream.words[i] for i in kept], set(ontology.words)
        weights = with_evidence(table[kept], [word in listed for word in words])
        state = state_of(
            ontology,
            Matcher.of(words, segmenter=segmenter),
            weights,
            weights,
            np.zeros(weights.shape[1]),
        )
        return self._adopt(state | {"tags": list(tags.values())}, segmenter)

    @property
    def tags_(self) -> dict[str, list[str]]:
        self._require_fitted()
        return dict(zip(self.classes_.tolist(), self._fitted.get("tags", ()), strict=False))

    def _judge(self, texts: Iterable[str]) -> tuple[Doubles, NDArray[np.bool_]]:
        self._require_fitted()
        if "tags" not in self._fitted:
            return super()._judge(texts)
        from scipy.sparse import csr_array

        texts = _core.as_texts(texts)
        _, found = self._matcher.survey(texts)
        table = self._matcher.unpad(self._fitted["weights"])[:, 0].astype(float)
        counts = csr_array(
            (np.ones(len(found.terms)), (found.texts, found.terms)), (len(texts), len(table))
        )
        return _centrality(counts, table[:, :-1]), counts @ table[:, -1] > 0


def _centrality(counts: Any, table: Doubles) -> Doubles:
    """A category is a vector over a text's words. Its logit sums its cosines with the rest."""
    used = np.unique(counts.indices)
    squares, table = counts.multiply(counts).tocsr()[:, used], table[used]
    lengths = np.sqrt(squares @ table**2)
    inverses = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    degrees = np.stack(
        [((squares @ (table * column[:, None])) * inverses).sum(axis=1) for column in table.T],
        axis=1,
    )
    return np.asarray(degrees * inverses - (lengths > 0))


def _smoothed(stream: Stream, ontology: Ontology, lexicon: Lexicon, segmenter: Segmenter) -> State:
    """PMI(w, c) = log (f(w, c) + s) / (chance + s), where a text is shared among its tags."""
    rows = {word: i for i, word in enumerate(dict.fromkeys([*stream.words, *ontology.words]))}
    places, size = [rows[word] for word in ontology.words], len(ontology.keys)
    tags, opposites = np.zeros((2, len(rows), size))
    doubt = np.where(ontology.mild, 0.4, 1) * [
        0.3 if len(word) == 1 else 1 for word in ontology.words
    ]
    tags[places], opposites[places] = ontology.plain / 5 * doubt[:, None], ontology.negated / 5

    listed: Any = tags.any(axis=1)
    presence, seen = stream.presence(), len(stream.words)
    # A tag just after a negator says nothing of its category.
    negators = np.isin(stream.words, list(lexicon.modifiers().negators))
    owners, ids = stream.owners(), stream.ids
    counted = listed[ids] & ~(np.roll(negators[ids], 1) & (np.roll(owners, 1) == owners))
    sums = np.stack(
        [
            np.bincount(owners[counted], column[ids[counted]], presence.shape[0])
            for column in tags.T
        ],
        axis=1,
    )
    shares = sums / np.maximum(sums.sum(axis=1, keepdims=True), 1)
    together = np.zeros(tags.shape)
    together[:seen] = presence.T @ shares
    chance = together.sum(axis=1, keepdims=True) * together.sum(axis=0) / max(together.sum(), 1e-9)
    pmi = np.log((together + SMOOTHING) / (chance + SMOOTHING))

    kept = np.flatnonzero(listed | (np.bincount(ids, minlength=len(rows)) >= MIN_COUNT))
    plain = with_evidence(pmi + OWN * tags, listed | (pmi.max(axis=1) > TELLING))
    negated = with_evidence(1.5 * opposites + pmi * ~listed[:, None], opposites.any(axis=1))
    words = list(rows)
    matcher = Matcher.of(
        [words[i] for i in kept],
        lexicon.modifiers(),
        ModifierWindow(before=3, once=True),
        segmenter,
    )
    prior = shares.sum(axis=0) / max(shares.sum(), 1e-9) + 0.15 / size  # none is ruled out
    return state_of(ontology, matcher, plain[kept], negated[kept], [*(PRIOR * np.log(prior)), 0])
