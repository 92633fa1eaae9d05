"""Choosing a vocabulary from one pass over a corpus."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel import _core
from pykernel._sparse import Rows
from pykernel.features.terms import Terms


class CountedCorpus:
    """Every term of some texts, and their counts."""

    def __init__(
        self, analyzer: _core.Analyzer, texts: Iterable[Any], use_idf: bool, n_jobs: int | None
    ) -> None:
        texts = _core.as_texts(texts)
        self._size = len(texts)
        self._counts = _core.TermCounts(analyzer, texts, n_jobs)
        tables = self._counts.terms()
        self._frequencies = np.asarray(tables["document_counts"])
        rarity = np.log((1 + self._size) / (1 + self._frequencies))
        self.terms = Terms.from_tables(tables | {"idf": (1 + rarity * use_idf).astype(np.float32)})

    def choose(
        self,
        min_df: float,
        limit: int | None,
        score: str | Callable[..., Any] | None,
        y: ArrayLike | None,
    ) -> NDArray[np.intp]:
        """The terms to keep, commonest first."""
        if len(self._frequencies) == 0:
            raise ValueError("the texts have no terms: they are empty, or hold only stop words")
        least = min_df * self._size if isinstance(min_df, float) else min_df
        kept = np.flatnonzero(self._frequencies >= least)
        if len(kept) == 0:
            raise ValueError(f"no term is in enough texts for min_df={min_df}: lower it")
        kept = kept[np.argsort(-self._frequencies[kept], kind="stable")]
        if score is None or limit is None or len(kept) <= limit:
            return kept[:limit]

        if isinstance(score, str):
            from pykernel.features import scores

            function = getattr(scores, score)
        else:
            function = score
        result = function(self.rows(kept).to_matrix(), y)
        merits = np.asarray(result[0] if isinstance(result, tuple) else result, float)  # or (F, p)
        if merits.shape != kept.shape:
            raise ValueError(f"select must give one score a column, not the shape {merits.shape}")
        return kept[np.sort(np.argsort(-merits, kind="stable")[:limit])]

    def rows(self, chosen: NDArray[np.intp]) -> Rows:
        columns = np.full(len(self._frequencies), -1, np.int32)
        columns[chosen] = np.arange(len(chosen))
        matrix = self._counts.matrix({"columns": columns, "idf": self.terms.idf[chosen]})
        return Rows.from_tables(matrix, len(chosen))
