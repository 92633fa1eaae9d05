"""Documents as sentences and paragraphs, and how much each paragraph counts."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel.features import TextVectorizer
from pykernel.features.matcher import Sentences
from pykernel.sentiment.base import Doubles
from pykernel.sentiment.rules import Rules

TOPIC_WORDS = 3  # of a document: a topic sentence holds one
LIKE_THE_TITLE = 0.75  # cosine


class Outline(NamedTuple):
    """A document's title, if it is to count, is its first paragraph."""

    n_documents: int
    sentences: Sentences  # `texts` numbers the documents, and a title's offsets are into it
    words: list[str]  # each sentence's text
    paragraphs: NDArray[np.intp]  # of each sentence
    lexical: Doubles  # (2, sentences): the positive and the negative sums, by the rules
    documents: NDArray[np.int64]  # of each paragraph
    is_title: NDArray[np.bool_]  # of each paragraph

    @classmethod
    def of(cls, texts: Sequence[str], titles: Sequence[str] | None, rules: Rules) -> Self:
        step = 1 if titles is None else 2
        parts = (
            texts
            if titles is None
            else [part for pair in zip(titles, texts, strict=True) for part in pair]
        )
        found, mentions = rules.matcher.survey(parts)
        spans = zip(found.texts.tolist(), found.starts.tolist(), found.ends.tolist(), strict=True)
        words, weights = (
            [parts[part][start:end] for part, start, end in spans],
            rules.weigh(mentions),
        )
        sums = np.bincount(2 * mentions.sentences + (weights < 0), abs(weights), 2 * len(words))
        documents, places = np.divmod(found.texts[found.open_paragraphs > 0], step)
        return cls(
            len(texts),
            found._replace(texts=found.texts // step),
            words,
            found.open_paragraphs.cumsum() - 1,
            np.asarray(sums, float).reshape(-1, 2).T,
            documents,
            places < step - 1,
        )

    def by_paragraph(self, values: Any) -> Doubles:
        return np.bincount(self.paragraphs, values, len(self.is_title)).astype(float)

    def by_document(self, values: Any) -> Doubles:
        return np.bincount(self.documents, values, self.n_documents).astype(float)

    def is_outer(self) -> NDArray[np.bool_]:
        """Whether each paragraph is its document's first or last, not counting the title."""
        outer, documents = ~self.is_title, self.documents
        outer[1:-1] &= (documents[:-2] != documents[2:]) | self.is_title[:-2]
        return outer

    def contributions(self, vectorizer: TextVectorizer, titles: Sequence[str] | None) -> Doubles:
        """1 + (topic sentences + sentences like the title) / sentences, for each paragraph."""
        from scipy.sparse import csr_array

        rows, owners = vectorizer.transform(self.words), self.sentences.texts
        whole: Any = (
            csr_array(
                (np.ones(len(owners)), (owners, np.arange(len(owners)))),
                (self.n_documents, len(owners)),
            )
            @ rows
        )
        whole.data *= 1 - 1 / vectorizer.idf_[whole.indices]  # a word in every text is no topic
        whole.data = _are_largest(whole.data, whole.indptr, TOPIC_WORDS).astype(float)
        whole.eliminate_zeros()
        marked = (np.ravel(rows.multiply(whole[owners]).sum(axis=1)) > 0).astype(float)
        if titles is not None:
            from sklearn.preprocessing import normalize

            heads = normalize(vectorizer.transform(titles))[owners]
            marked += np.ravel(normalize(rows).multiply(heads).sum(axis=1)) > LIKE_THE_TITLE
        return 1 + self.by_paragraph(marked) / self.by_paragraph(None)


def _are_largest(values: Doubles, bounds: NDArray[Any], count: int) -> NDArray[np.bool_]:
    """Marks the `count` largest between each two bounds; of equals, the first. Sorting is slow."""
    left, sizes = values.copy(), np.diff(bounds)
    starts, sizes = bounds[:-1][sizes > 0], sizes[sizes > 0]
    for _ in range(count):
        peaks = np.flatnonzero(left == np.repeat(np.maximum.reduceat(left, starts), sizes))
        left[peaks[np.searchsorted(peaks, starts)]] = -np.inf
    return np.isneginf(left)
