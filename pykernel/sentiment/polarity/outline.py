"""Documents as sentences and paragraphs, and how much each paragraph contributes."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from pykernel._types import Doubles, Indices, Integers, Mask, Reals, SparseMatrix
from pykernel.features.compiled import CompiledVectorizer
from pykernel.features.matcher import Sentences
from pykernel.sentiment.polarity.rules import RuleScorer

TOPIC_WORDS = 3  # of a document: a topic sentence holds one. Set by judgement.
LIKE_THE_TITLE = 0.75  # a cosine; the paper's


class Outline(NamedTuple):
    """A document's title, if it is to count, is its first paragraph."""

    n_documents: int
    # Of each sentence:
    sentences: Sentences  # `texts` numbers the documents, and a title's offsets are into it
    sentence_texts: list[str]
    paragraphs: Indices
    lexical: Doubles  # (2, sentences): the positive and the negative sums, by the rules
    # Of each paragraph:
    documents: Integers
    is_title: Mask

    @classmethod
    def of(cls, texts: Sequence[str], titles: Sequence[str] | None, rules: RuleScorer) -> Self:
        parts = texts if titles is None else [*chain(*zip(titles, texts, strict=True))]
        parts_each = 1 if titles is None else 2
        found, mentions = rules.matcher.survey(parts)
        spans = zip(found.texts.tolist(), found.starts.tolist(), found.ends.tolist(), strict=True)
        sentence_texts = [parts[part][start:end] for part, start, end in spans]

        weights = rules.weigh(mentions)
        cells = 2 * mentions.sentences + (weights < 0)
        sums = np.bincount(cells, abs(weights), 2 * len(sentence_texts))
        documents, places = np.divmod(found.texts[found.opens_paragraph > 0], parts_each)
        return cls(
            n_documents=len(texts),
            sentences=found._replace(texts=found.texts // parts_each),
            sentence_texts=sentence_texts,
            paragraphs=found.opens_paragraph.cumsum(dtype=np.intp) - 1,
            lexical=np.asarray(sums, float).reshape(-1, 2).T,
            documents=documents,
            is_title=places < parts_each - 1,
        )

    def sum_by_paragraph(self, values: Doubles | Mask | None) -> Doubles:
        """Of a value for each sentence. None counts the sentences."""
        return np.bincount(self.paragraphs, values, len(self.is_title)).astype(float)

    def sum_by_document(self, values: Doubles) -> Doubles:
        """Of a value for each paragraph."""
        return np.bincount(self.documents, values, self.n_documents).astype(float)

    def is_outer(self) -> Mask:
        """Whether each paragraph is its document's first or last, not counting the title."""
        outer = ~self.is_title
        outer[1:-1] &= (self.documents[:-2] != self.documents[2:]) | self.is_title[:-2]
        return outer

    def contributions(self, topics: CompiledVectorizer, titles: Sequence[str] | None) -> Doubles:
        """1 + (topic sentences + sentences like the title) / sentences, for each paragraph."""
        rows = topics.transform(self.sentence_texts).to_matrix()
        owners = self.sentences.texts
        topic_words = self._topic_words(rows, topics.terms().idf)
        marked = (_row_products(rows, topic_words[owners]) > 0).astype(float)
        if titles is not None:
            from sklearn.preprocessing import normalize

            heads = normalize(topics.transform(titles).to_matrix())
            marked += _row_products(normalize(rows), heads[owners]) > LIKE_THE_TITLE
        return 1 + self.sum_by_paragraph(marked) / self.sum_by_paragraph(None)

    def _topic_words(self, sentence_rows: SparseMatrix, idf: Reals) -> SparseMatrix:
        """(documents, terms): 1 for each document's heaviest terms."""
        from scipy.sparse import csr_array

        owners = self.sentences.texts
        places = (owners, np.arange(len(owners)))
        members = csr_array((np.ones(len(owners)), places), (self.n_documents, len(owners)))
        whole = csr_array(members @ sentence_rows)
        whole.data *= 1 - 1 / idf[whole.indices]  # a word in every text is no topic
        whole.data = _are_largest(whole.data, whole.indptr, TOPIC_WORDS).astype(float)
        whole.eliminate_zeros()
        return whole


def _row_products(left: SparseMatrix, right: SparseMatrix) -> Reals:
    return np.ravel(left.multiply(right).sum(axis=1))


def _are_largest(values: Reals, bounds: Integers, count: int) -> Mask:
    """Marks the `count` largest between each two bounds; of equals, the first. Sorting is slow."""
    left = values.copy()
    sizes = np.diff(bounds)
    starts = bounds[:-1][sizes > 0]
    sizes = sizes[sizes > 0]
    for _ in range(count):
        peaks = np.flatnonzero(left == np.repeat(np.maximum.reduceat(left, starts), sizes))
        left[peaks[np.searchsorted(peaks, starts)]] = -np.inf
    return np.isneginf(left)
