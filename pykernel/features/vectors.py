"""Word vectors, and the vectors of texts."""

from __future__ import annotations

import os
from functools import cached_property

lazy import numpy as np

from pykernel import _core
from pykernel._checks import require_count
from pykernel._model import Model, bundled, from_bytes, restore, snapshot, to_bytes
from pykernel.segment import Segmenter, default_segmenter
lazy from pykernel._stored import stored_array
lazy from pykernel.features import vector_file, vector_training

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Self

    from pykernel._container import State, Tables
    from pykernel._types import Floats, Text


class WordVectors(Model):
    """A vector for each word, such that related words point alike. Immutable; threads may share it.

    Get one from `default_vectors`, `train`, `read` or `pykernel.load`, each of which supplies the
    parameters. Width, letter case and traditional script are folded.

    Parameters
    ----------
    segmenter : Segmenter
        Cuts the texts for `embed`.
    tables : dict of str to array
        The words, their weights and their vectors, at a byte a dimension. They are read in place.

    Attributes
    ----------
    dimensions : int
        The length of a vector.

    Examples
    --------
    >>> takeaway, delivery, football = default_vectors().embed(["点外卖", "送餐员", "踢足球"])
    >>> bool(takeaway @ delivery > takeaway @ football)
    True
    """

    def __init__(self, segmenter: Segmenter, tables: Tables) -> None:
        self.segmenter = segmenter
        self.tables = tables
        self.core = _core.WordVectors(tables)
        self.dimensions = self.core.dimensions

    @classmethod
    def train(
        cls,
        texts: Iterable[str],
        *,
        dimensions: int = 128,
        max_words: int = 64_000,
        min_count: int = 3,
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> Self:
        """Learn from raw text, by the SVD of the words' positive PMI.

        Parameters
        ----------
        texts : iterable of str
            They are read once, so a generator will do. Millions of characters are needed for
            vectors as good as the bundled ones.
        dimensions : int, default=128
            The length of a vector, unless there are fewer words.
        max_words : int, default=64000
            Keep at most so many, the commonest.
        min_count : int, default=3
            Drop the words that occur less often. Numbers and punctuation get no vector.
        segmenter : Segmenter or None, default=None
            None is the bundled CRF. It is saved with the vectors.
        n_jobs : int or None, default=1
            Threads for cutting and counting, or -1 for every core.

        Returns
        -------
        WordVectors
            New vectors.
        """
        segmenter = segmenter or default_segmenter()
        sizes = vector_training.Sizes(
            require_count("dimensions", dimensions),
            require_count("max_words", max_words),
            require_count("min_count", min_count),
        )
        return cls(segmenter, vector_training.train_tables(texts, sizes, segmenter, n_jobs))

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str],
        encoding: str | None = None,
        *,
        max_words: int | None = None,
        segmenter: Segmenter | None = None,
    ) -> Self:
        """Read word2vec's text format: a word and its numbers a line, the commonest word first.

        Parameters
        ----------
        path : str or path-like
            The file, perhaps compressed. The first line, with the two sizes, may be absent.
        encoding : str or None, default=None
            None finds it from the file.
        max_words : int or None, default=None
            Read only so many. None reads all.
        segmenter : Segmenter or None, default=None
            None is the bundled CRF. It is saved with the vectors.

        Returns
        -------
        WordVectors
            The file has no counts, so a word's weight in a text follows from its line's number.
        """
        segmenter = segmenter or default_segmenter()
        limit = None if max_words is None else require_count("max_words", max_words)
        return cls(segmenter, vector_file.read_tables(path, encoding, limit, segmenter))

    def embed(self, texts: Iterable[Text], n_jobs: int | None = 1) -> Floats:
        """Give each text a vector: the IDF-weighted sum of its words', less the corpus's mean.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            An unknown Chinese word counts as its longest known parts.
        n_jobs : int or None, default=1
            Threads, or -1 for every core.

        Returns
        -------
        ndarray of float32, of shape (n_texts, dimensions)
            Rows have unit length, so their products are cosines. A text with no known word gets
            zeros.
        """
        rows = np.asarray(self.core.embed(self.segmenter, texts, n_jobs))
        return rows.reshape(-1, self.dimensions)

    def similar(self, word: str, top: int = 10) -> list[tuple[str, float]]:
        """Find the words that are most like one.

        Parameters
        ----------
        word : str
            An unknown Chinese word counts as its parts. One with no known part has no like.
        top : int, default=10
            How many to give at most.

        Returns
        -------
        list of (str, float)
            Other words, each with its cosine, the highest first.
        """
        top = require_count("top", top, 0)
        (query,) = np.asarray(self._uncentred.embed(self.segmenter, [[word]], 1)).reshape(1, -1)
        if not query.any():
            return []
        cosines = self._unit_vectors @ query
        n_best = min(top + 1, len(cosines))
        best = np.argpartition(-cosines, n_best - 1)[:n_best]
        best = best[np.lexsort((best, -cosines[best]))].tolist()
        own, *others = _core.fold_words(self.segmenter, [word, *(self.words[i] for i in best)])
        pairs = zip(best, others, strict=True)
        return [(self.words[i], min(float(cosines[i]), 1.0)) for i, each in pairs if each != own][
            :top
        ]

    @cached_property
    def words(self) -> list[str]:
        """Those that have a vector, the commonest first."""
        spellings = bytes(memoryview(self.tables.get("spellings", b"")))
        return spellings.decode(errors="replace").split("\n") if spellings else []

    @property
    def embedding_tables(self) -> Tables:
        """What a model that only embeds texts must keep: all but the words' spellings."""
        return {name: table for name, table in self.tables.items() if name != "spellings"}

    @cached_property
    def _unit_vectors(self) -> Floats:
        stored = stored_array(self.tables, "vectors", np.int8).reshape(len(self.words), -1)
        vectors = stored[:, : self.dimensions].astype(np.float32)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
        return vectors

    @cached_property
    def _uncentred(self) -> _core.WordVectors:
        return _core.WordVectors(self.tables | {"mean": np.zeros(self.dimensions, np.float32)})

    def __len__(self) -> int:
        return len(self.words)

    def _state(self) -> State:
        return {"segmenter": snapshot(self.segmenter), "tables": self.tables}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls(restore(state["segmenter"]), state["tables"])

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        return from_bytes, (to_bytes(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<WordVectors of {len(self):,} words in {self.dimensions} dimensions>"


def default_vectors() -> WordVectors:
    """Get the bundled word vectors.

    Returns
    -------
    WordVectors
        The same object each time. They were trained on news, posts, reviews and papers.
    """
    vectors: WordVectors = bundled("vectors")
    return vectors
