"""How often words occur together."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pykernel import _core
from pykernel._checks import require_collection, require_count
from pykernel._estimator import Estimator
from pykernel._model import restore, snapshot
from pykernel._sparse import Csr
from pykernel._stored import stored_integers
from pykernel._types import Doubles, Indices, Integers
from pykernel.features.matcher import Matcher, fold
from pykernel.features.stream import WordStream
from pykernel.segment import Segmenter, default_segmenter

if TYPE_CHECKING:
    from pykernel._container import State

WIDEST_WINDOW = 1 << 30  # wider than any text


class Associate(NamedTuple):
    word: str
    together: int
    pmi: float


class PairCounts(NamedTuple):
    """What a Cooccurrence learns. Its docstring explains each."""

    words: Iterable[str]
    spellings: dict[str, str]
    counts: sparse.csr_matrix[np.int64]
    frequencies: Integers
    total: int


class Cooccurrence(Estimator):
    """Counts the pairs of words in a stream of texts. `a + b` adds the counts of two shards.

    It holds 4 bytes a word while it reads, and afterwards 8 for each pair that it keeps.

    Parameters
    ----------
    window : int or None, default=None
        Count the places at most this many words apart. None counts the texts that hold both words.
    words, against : collection of str or None, default=None
        Keep only the pairs of one of `words` with one of `against`. None is any word. A listed
        phrase counts as one word.
    min_count : int, default=1
        Drop rarer pairs. Counts so pruned cannot be added; see `pruned`.
    segmenter : Segmenter or None, default=None
        None is the bundled CRF.
    n_jobs : int or None, default=1
        Threads, or -1 for every core. The result does not depend on them.

    Attributes
    ----------
    vocabulary_ : dict of str to int
        Each word's number. Width, letter case and traditional script are folded.
    counts_ : csr_matrix of shape (n_words, n_words)
        f(x, y) in PMI = log(N · f(x, y) / (f(x) · f(y))).
    frequencies_ : ndarray of shape (n_words,)
        f(x): of texts or, with a window, of pairs.
    total_ : int
        N, in the same unit.

    Examples
    --------
    >>> counts = Cooccurrence().fit(["很好，喜欢", "很差，失望"])
    >>> counts.pmi(["好"], ["喜欢", "失望"]).round(2).tolist()
    [[0.69, -inf]]
    """

    def __init__(
        self,
        window: int | None = None,
        *,
        words: Collection[str] | None = None,
        against: Collection[str] | None = None,
        min_count: int = 1,
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.window = window
        self.words = words
        self.against = against
        self.min_count = min_count
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[str] | WordStream, y: object = None) -> Self:
        """Count the pairs.

        Parameters
        ----------
        texts : iterable of str
            They are read once, so a generator will do.
        y : object, default=None
            Not used.

        Returns
        -------
        self
            The fitted counts.
        """
        rows, columns = self._lists()
        if isinstance(texts, WordStream):  # another model has read them already
            stream = texts
        else:
            listed = dict.fromkeys([*(rows or ()), *(columns or ())])
            stream = Matcher.of(listed, segmenter=self.segmenter).stream(texts, self.n_jobs)

        window = 0 if self.window is None else require_count("window", self.window)
        pairs, counted = _core.count_pairs(
            stream.ids,
            stream.starts,
            rows=bytes(rows is None or word in rows for word in stream.words),
            columns=bytes(columns is None or word in columns for word in stream.words),
            window=min(window, WIDEST_WINDOW),
            min_count=require_count("min_count", self.min_count),
            n_jobs=self.n_jobs,
        )
        counts = Csr.from_arrays(pairs, len(stream.words)).to_matrix()
        frequencies = np.asarray(counted)
        total = int(frequencies.sum()) if window else stream.n_texts
        self._keep(PairCounts(stream.words, stream.spellings, counts, frequencies, total))
        return self

    def count(self, words: Iterable[str], others: Iterable[str]) -> NDArray[np.int64]:
        """Look up how often pairs occur.

        Parameters
        ----------
        words, others : iterable of str
            The rows and the columns. A word that never occurs has counts of 0.

        Returns
        -------
        ndarray of shape (n_words, n_others)
            f(x, y).
        """
        return self._block(self._numbers(words), self._numbers(others))

    def pmi(self, words: Iterable[str], others: Iterable[str], smoothing: float = 0) -> Doubles:
        """Compute pointwise mutual information, in nats.

        Parameters
        ----------
        words, others : iterable of str
            The rows and the columns.
        smoothing : float, default=0
            Added both to a pair's count and to what chance would give it.

        Returns
        -------
        ndarray of shape (n_words, n_others)
            -inf for a pair that was never counted, and 0 if a word never occurs.
        """
        rows = self._numbers(words)
        columns = self._numbers(others)
        return self._pmi(self._block(rows, columns), rows[:, None], columns, smoothing)

    def associates(self, word: str, top: int = 10, min_count: int = 3) -> list[Associate]:
        """Find the other words of highest PMI with one word.

        Parameters
        ----------
        word : str
            One that never occurs has none.
        top : int, default=10
            How many to give at most.
        min_count : int, default=3
            Leave out those that it meets less often, since rare pairs have a high PMI by chance.

        Returns
        -------
        list of Associate
            Records of `word`, `together` and `pmi`, the highest first.
        """
        own = self._numbers([word])
        every = np.arange(len(self.vocabulary_))
        counts = self._block(own, every)[0]
        others = np.flatnonzero((counts >= max(min_count, 1)) & (every != own))
        scores = self._pmi(counts[others], own, others, 0)
        names = [self._spellings.get(each, each) for each in self.vocabulary_]
        best = np.lexsort((-counts[others], -scores))[: require_count("top", top)]
        return [Associate(names[others[i]], int(counts[others[i]]), float(scores[i])) for i in best]

    def pruned(self, min_count: int) -> Self:
        """Drop the rarer pairs: for after the shards are added.

        Parameters
        ----------
        min_count : int
            The least count to keep.

        Returns
        -------
        Cooccurrence
            New counts, with the same frequencies.
        """
        learnt = self._learnt()
        counts = self.counts_.copy()
        counts.data[counts.data < require_count("min_count", min_count)] = 0
        counts.eliminate_zeros()
        return self._like(learnt._replace(counts=counts), max(min_count, self.min_count))

    def __add__(self, other: Self) -> Self:
        if not isinstance(other, Cooccurrence):
            return NotImplemented
        self._require_fitted()
        other._require_fitted()
        if (self.window, self._lists()) != (other.window, other._lists()):
            raise ValueError("only counts with the same window and word lists can be added")
        if max(self.min_count, other.min_count) > 1:
            raise ValueError("pruned counts would add up wrongly: add first, then use `pruned`")

        numbers = self.vocabulary_.copy()
        moved = [numbers.setdefault(word, len(numbers)) for word in other.vocabulary_]
        size = len(numbers)
        frequencies = np.zeros(size, np.int64)
        parts = []
        for shard, places in (
            (self, np.arange(len(self.vocabulary_))),
            (other, np.array(moved, int)),
        ):
            frequencies[places] += shard.frequencies_
            pairs = shard.counts_.tocoo()
            where = (places[pairs.row], places[pairs.col])
            parts.append(sparse.csr_matrix((pairs.data, where), (size, size), np.int64))
        spellings = other._spellings | self._spellings
        total = self.total_ + other.total_
        both = PairCounts(numbers, spellings, parts[0] + parts[1], frequencies, total)
        return self._like(both, self.min_count)

    def __radd__(self, other: object) -> Self:
        return self if other == 0 else NotImplemented  # for `sum`

    def _lists(self) -> tuple[set[str] | None, set[str] | None]:
        """`words` and `against`, folded."""
        require_collection("words", self.words)
        require_collection("against", self.against)
        return self._folded(self.words), self._folded(self.against)

    def _folded(self, words: Collection[str] | None) -> set[str] | None:
        return None if words is None else set(fold(words, self.segmenter))

    def _numbers(self, words: Iterable[str]) -> Indices:
        """-1 for a word that never occurs."""
        self._require_fitted()
        folded = fold(words, self.segmenter)
        return np.array([self.vocabulary_.get(word, -1) for word in folded], np.intp)

    def _block(self, rows: Indices, columns: Indices) -> NDArray[np.int64]:
        known_rows = rows[rows >= 0]
        known_columns = columns[columns >= 0]
        found = self.counts_[known_rows][:, known_columns].toarray()
        if self.words is not None or self.against is not None:  # kept one way round only
            mirrored = self.counts_[known_columns][:, known_rows].toarray().T
            found = np.maximum(found, mirrored)
        block = np.zeros((len(rows), len(columns)), np.int64)
        block[np.ix_(rows >= 0, columns >= 0)] = found
        return block

    def _pmi(self, counts: Integers, rows: Indices, columns: Indices, smoothing: float) -> Doubles:
        frequencies = np.append(self.frequencies_, 0.0)  # the last is for the number -1
        chance = frequencies[rows] * frequencies[columns] / max(self.total_, 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(chance > 0, np.log((counts + smoothing) / (chance + smoothing)), 0)

    def _learnt(self) -> PairCounts:
        self._require_fitted()
        return PairCounts(
            self.vocabulary_, self._spellings, self.counts_, self.frequencies_, self.total_
        )

    def _keep(self, learnt: PairCounts) -> None:
        self.vocabulary_ = {word: number for number, word in enumerate(learnt.words)}
        self._spellings = learnt.spellings
        self.counts_ = learnt.counts
        self.frequencies_ = learnt.frequencies
        self.total_ = learnt.total

    def _like(self, learnt: PairCounts, min_count: int) -> Self:
        """Other counts, under these settings."""
        result: Self = type(self)(**self.get_params(deep=False))
        result.min_count = min_count
        result._keep(learnt)
        return result

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "counts_")

    def __getstate__(self) -> object:
        return vars(self)  # a shard's counts travel without a copy of the bundled segmenter

    def __setstate__(self, state: dict[str, object]) -> None:  # type: ignore[override]
        vars(self).update({"_spellings": {}} | state)  # 0.1.0 kept none

    def _state(self) -> State:
        self._require_fitted()
        params = self.get_params(deep=False)
        for name in "words", "against":
            if params[name] is not None:
                params[name] = sorted(_core.iter_texts(params[name]))
        segmenter = params.pop("segmenter") or default_segmenter()
        return {
            "params": params,
            "segmenter": snapshot(segmenter),
            "vocabulary": list(self.vocabulary_),
            "spellings": list(self._spellings.items()),
            "counts": Csr.of(self.counts_).to_state(),
            "frequencies": self.frequencies_,
            "total": self.total_,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        words = state["vocabulary"]
        stored = Csr.from_state(state["counts"], len(words), holds_counts=True)
        counts = stored.checked().to_matrix().copy()
        frequencies = stored_integers(state, "frequencies")
        model = cls(segmenter=restore(state["segmenter"]), **state["params"])
        model._keep(
            PairCounts(words, dict(state["spellings"]), counts, frequencies, state["total"])
        )
        return model
