"""How often words occur together."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pykernel import _core
from pykernel._checks import require_collection, require_count
from pykernel._estimator import Estimator
from pykernel._model import restore, snapshot
from pykernel._sparse import Csr
from pykernel.features.matcher import Matcher, Stream, fold
from pykernel.segment import Segmenter, default_segmenter


class Associate(NamedTuple):
    word: str
    together: int
    pmi: float


class Cooccurrence(Estimator):
    """Counts the pairs of words in a stream of texts. `a + b` adds the counts of two shards.

    It holds 4 bytes a word while it reads, and afterwards 8 for each pair that it keeps.

    Parameters
    ----------
    window : count the places at most this many words apart. By default, count the texts that hold
        both words.
    words, against : keep only the pairs of one of `words` with one of `against`; by default, any.
        A listed phrase counts as one word.
    min_count : drop rarer pairs. Counts so pruned cannot be added; see `pruned`.
    segmenter : by default the bundled CRF.

    Attributes
    ----------
    vocabulary_ : each word's number. Width, letter case and traditional script are folded.
    counts_ : CSR, (words, words).
    frequencies_, total_ : f(x) and N in PMI = log(N · f(x, y) / (f(x) · f(y))). These count texts
        or, with a window, pairs.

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

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        rows, columns = self._lists()
        listed = dict.fromkeys([*(rows or ()), *(columns or ())])
        return self._count(Matcher.of(listed, segmenter=self.segmenter).stream(texts, self.n_jobs))

    def _count(self, stream: Stream) -> Self:
        window = 0 if self.window is None else min(require_count("window", self.window), 1 << 30)
        rows, columns = (
            bytes(listed is None or word in listed for word in stream.words)
            for listed in self._lists()
        )
        least = require_count("min_count", self.min_count)
        found, counted = _core.count_pairs(
            stream.ids, stream.starts, rows, columns, window, least, self.n_jobs
        )
        frequencies = np.asarray(counted)
        total = int(frequencies.sum()) if window else len(stream.starts) - 1
        counts = Csr.from_arrays(found, len(rows)).to_matrix()
        return self._adopt(stream.words, stream.spellings, counts, frequencies, total)

    def count(self, words: Iterable[str], others: Iterable[str]) -> NDArray[np.int64]:
        """f(x, y), as (words, others)."""
        return self._block(self._numbers(words), self._numbers(others))

    def pmi(
        self, words: Iterable[str], others: Iterable[str], smoothing: float = 0
    ) -> NDArray[np.float64]:
        """(words, others): -inf for a pair that was never counted, and 0 if a word never occurs.

        `smoothing` is added both to a pair's count and to what chance would give it.
        """
        rows, columns = self._numbers(words), self._numbers(others)
        return self._pmi(self._block(rows, columns), rows[:, None], columns, smoothing)

    def associates(self, word: str, top: int = 10, min_count: int = 3) -> list[Associate]:
        """The other words of highest PMI with this one, among those that it meets so often."""
        own, every = self._numbers([word]), np.arange(len(self.vocabulary_))
        counts = self._block(own, every)[0]
        others = np.flatnonzero((counts >= max(min_count, 1)) & (every != own))
        scores = self._pmi(counts[others], own, others, 0)
        names = [self._spellings.get(each, each) for each in self.vocabulary_]
        best = np.lexsort((-counts[others], -scores))[: require_count("top", top)]
        return [Associate(names[others[i]], int(counts[others[i]]), float(scores[i])) for i in best]

    def pruned(self, min_count: int) -> Self:
        """These counts without the rarer pairs: for after the shards are added."""
        self._require_fitted()
        counts = self.counts_.multiply(self.counts_ >= require_count("min_count", min_count))
        return self._like(min_count=max(min_count, self.min_count))._adopt(
            self.vocabulary_, self._spellings, counts, self.frequencies_, self.total_
        )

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
        moved = np.array(
            [numbers.setdefault(word, len(numbers)) for word in other.vocabulary_], int
        )
        frequencies, parts = np.zeros(len(numbers), np.int64), []
        for shard, places in (self, np.arange(len(self.vocabulary_))), (other, moved):
            frequencies[places] += shard.frequencies_
            pairs = shard.counts_.tocoo()
            where = places[pairs.row], places[pairs.col]
            parts.append(sparse.csr_matrix((pairs.data, where), (len(numbers),) * 2, np.int64))
        spellings = other._spellings | self._spellings
        return self._like()._adopt(
            numbers, spellings, parts[0] + parts[1], frequencies, self.total_ + other.total_
        )

    def __radd__(self, other: object) -> Self:
        return self if other == 0 else NotImplemented  # for `sum`

    def _like(self, **changes: Any) -> Self:
        return type(self)(**self.get_params(deep=False) | changes)

    def _lists(self) -> list[set[str] | None]:
        require_collection("words", self.words)
        require_collection("against", self.against)
        lists = self.words, self.against
        return [None if each is None else set(fold(each, self.segmenter)) for each in lists]

    def _numbers(self, words: Iterable[str]) -> NDArray[np.intp]:
        self._require_fitted()
        return np.array([self.vocabulary_.get(w, -1) for w in fold(words, self.segmenter)], np.intp)

    def _block(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.int64]:
        block, known = np.zeros((len(rows), len(columns)), np.int64), (rows >= 0, columns >= 0)
        a, b = rows[known[0]], columns[known[1]]
        found = self.counts_[a][:, b].toarray()
        if self.words is not None or self.against is not None:  # kept one way round only
            found = np.maximum(found, self.counts_[b][:, a].toarray().T)
        block[np.ix_(*known)] = found
        return block

    def _pmi(self, counts: Any, rows: Any, columns: Any, smoothing: float) -> NDArray[np.float64]:
        frequencies = np.append(self.frequencies_, 0.0)
        chance = frequencies[rows] * frequencies[columns] / max(self.total_, 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(chance > 0, np.log((counts + smoothing) / (chance + smoothing)), 0)

    def _adopt(
        self,
        words: Iterable[str],
        spellings: dict[str, str],
        counts: Any,
        frequencies: Any,
        total: int,
    ) -> Self:
        self.vocabulary_ = {word: number for number, word in enumerate(words)}
        self._spellings = spellings
        self.counts_, self.frequencies_, self.total_ = counts, np.asarray(frequencies), total
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "counts_")

    def __getstate__(self) -> Any:
        return vars(self)  # a shard's counts travel without a copy of the bundled segmenter

    def __setstate__(self, state: Any) -> None:
        vars(self).update({"_spellings": {}} | state)  # 0.1.0 kept none

    def _state(self) -> dict[str, Any]:
        self._require_fitted()
        params, counts = self.get_params(deep=False), self.counts_
        params |= {
            name: sorted(_core.iter_texts(params[name]))
            for name in ("words", "against")
            if params[name] is not None
        }
        segmenter = params.pop("segmenter") or default_segmenter()
        return {
            "params": params,
            "segmenter": snapshot(segmenter),
            "vocabulary": list(self.vocabulary_),
            "spellings": list(self._spellings.items()),
            "counts": {"indptr": counts.indptr, "indices": counts.indices, "data": counts.data},
            "frequencies": self.frequencies_,
            "total": self.total_,
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        counts = (
            Csr.from_state(state["counts"], len(state["vocabulary"])).checked().to_matrix().copy()
        )
        model = cls(segmenter=restore(state["segmenter"]), **state["params"])
        spellings = dict(state["spellings"])
        return model._adopt(
            state["vocabulary"], spellings, counts, state["frequencies"], state["total"]
        )
