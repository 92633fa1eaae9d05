"""Choosing a vocabulary from one pass over a corpus."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pykernel import _core
from pykernel._labels import label_array, plain_labels
from pykernel._sparse import Csr
from pykernel._types import Indices, LabelArray, Mask, SparseMatrix, Text
from pykernel.features.compiled import Analyzer, CompiledVectorizer
from pykernel.features.terms import Terms

if TYPE_CHECKING:
    from pykernel.features.selection import ScoreFunction


class Selection(NamedTuple):
    """Which terms to keep. See TextVectorizer."""

    min_df: float
    limit: int | None
    score: ScoreFunction | None
    labels: Iterable[object] | None  # for `score`


class CountedCorpus:
    """Every term of some texts, and their counts."""

    def __init__(
        self, analyzer: Analyzer, texts: Iterable[Text], use_idf: bool, n_jobs: int | None
    ) -> None:
        texts = _core.as_texts(texts)
        self.analyzer = analyzer
        self.size = len(texts)
        self._counts = _core.TermCounts(analyzer.core, texts, n_jobs)
        found = self._counts.terms()
        self.frequencies = np.asarray(found.document_counts)
        rarity = np.log((1 + self.size) / (1 + self.frequencies))
        self.terms = Terms(
            keys=np.asarray(found.keys),
            idf=(1 + rarity * use_idf).astype(np.float32),
            flags=np.asarray(found.flags),
            text=np.asarray(found.text),
            text_ends=np.asarray(found.text_ends),
        )

    def rows(self, chosen: Indices) -> Csr:
        """Term chosen[i] is column i."""
        columns = np.full(len(self.frequencies), -1, np.int32)
        columns[chosen] = np.arange(len(chosen))
        matrix = self._counts.matrix(columns, self.terms.idf[chosen])
        return Csr.from_arrays(matrix, len(chosen))


class TrainingSet:
    """The texts that a vectorizer was fitted on, as rows; and as they would be without some.

    Attributes
    ----------
    vectorizer : CompiledVectorizer
        Its columns are the terms that are kept, commonest first.
    """

    def __init__(self, corpus: CountedCorpus, selection: Selection) -> None:
        self._corpus = corpus
        self._selection = selection
        self.max_terms = selection.limit
        min_df = selection.min_df
        self._least_frequency = min_df * corpus.size if isinstance(min_df, float) else min_df

        if len(corpus.frequencies) == 0:
            raise ValueError("the texts have no terms: they are empty, or hold only stop words")
        common = np.flatnonzero(corpus.frequencies >= self._least_frequency)
        if len(common) == 0:
            raise ValueError(f"no term is in enough texts for min_df={min_df}: lower it")
        self._candidates = common[np.argsort(-corpus.frequencies[common], kind="stable")]

        is_limited = selection.limit is not None and len(common) > selection.limit
        self._score = selection.score if is_limited else None
        self._chosen = self._choose(slice(None))
        self.vectorizer = CompiledVectorizer.of(corpus.analyzer, corpus.terms.take(self._chosen))

    @cached_property
    def rows(self) -> Csr:
        return self._corpus.rows(self._chosen)

    def without(self, held_out: Mask) -> tuple[Csr, Mask]:
        """Every text's row, in columns that the labels of `held_out` had no say in choosing.

        With them comes whether each column would be a term if those texts had never been seen.
        """
        chosen = self._choose(~held_out) if self._score else self._chosen
        rows = self._corpus.rows(chosen) if self._score else self.rows
        in_held_out = np.repeat(held_out, np.diff(rows.indptr))
        lost = np.bincount(rows.indices[in_held_out], minlength=rows.width)
        frequencies = self._corpus.frequencies[chosen] - lost
        return rows, frequencies >= max(self._least_frequency, 1)

    def as_new(self, matrix: SparseMatrix, known: Mask) -> SparseMatrix:
        """The rows as a vectorizer with only the `known` terms would give them."""
        result = matrix.copy()
        result.data *= known[result.indices]
        result.eliminate_zeros()
        if self._corpus.analyzer.settings.normalize:
            result.data *= np.repeat(Csr.of(result).inverse_lengths(), np.diff(result.indptr))
        return result

    def _choose(self, texts: slice | Mask) -> Indices:
        """The terms to keep, judged by the labels of these texts."""
        candidates = self._candidates
        limit = self._selection.limit
        if self._score is None:
            return candidates[:limit]
        matrix = self._corpus.rows(candidates).to_matrix()
        result = self._score(matrix[texts], self._labels[texts])
        scores = np.asarray(result[0] if isinstance(result, tuple) else result, float)
        if scores.shape != candidates.shape:
            raise ValueError(f"select must give one score a column, not the shape {scores.shape}")
        best = np.argsort(-scores, kind="stable")[:limit]
        return candidates[np.sort(best)]

    @cached_property
    def _labels(self) -> LabelArray:
        given = self._selection.labels
        labels = label_array([] if given is None else plain_labels(given))
        if len(labels) != self._corpus.size:
            raise ValueError(f"there are {self._corpus.size} texts but {len(labels)} labels")
        return labels
