"""The counts behind the feature scores, for a corpus that comes in shards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_choice
from pykernel._labels import encode_labels
from pykernel._sparse import Csr
from pykernel.features import scores
from pykernel.features.counting import Counts, count_documents
from pykernel.features.matcher import Matcher
from pykernel.features.vectorizer import SCORES
from pykernel.segment import Segmenter


@dataclass(frozen=True, eq=False)
class FeatureCounts:
    """How many texts of each class hold each word. `a + b` adds two shards.

    >>> counts = FeatureCounts.of(["很好"], ["good"]) + FeatureCounts.of(["很差"], ["bad"])
    >>> counts.scores("chi_square")
    {'好': 2.0, '差': 2.0, '很': 0.0}
    """

    words: list[str]  # folded
    classes: list[Any]
    table: NDArray[np.int32]  # (classes, words)
    class_sizes: NDArray[np.int64]
    spellings: dict[str, str] = field(
        default_factory=dict
    )  # of words that the texts spell otherwise

    @classmethod
    def of(
        cls, texts: Iterable[str], labels: Iterable[Any], segmenter: Segmenter | None = None
    ) -> Self:
        texts = _core.as_texts(texts)
        names, classes = encode_labels(labels, len(texts))
        words, spellings, ids, starts = Matcher.of(segmenter=segmenter).stream(texts)
        counts = count_documents(
            Csr(starts, ids, np.ones(len(ids), np.float32), len(words)), classes, len(names)
        )
        return cls(words, names.tolist(), counts.table, counts.class_sizes, spellings)

    def scores(self, name: str, **options: Any) -> dict[str, float]:
        """Each word's score by the function of this name, best first."""
        require_choice("name", name, SCORES)
        if not self.words:
            return {}
        counts = Counts(self.table, self.class_sizes, self.table.sum(axis=0, dtype=np.int32))
        found = getattr(scores, name)(counts, None, **options)
        spelt = [self.spellings.get(word, word) for word in self.words]
        return {spelt[i]: float(found[i]) for i in np.argsort(-found, kind="stable")}

    def __add__(self, other: Self) -> Self:
        if not isinstance(other, FeatureCounts):
            return NotImplemented
        if self.class_sizes.sum() + other.class_sizes.sum() >= 2**31:
            raise ValueError("feature counts hold at most 2 billion texts")
        words = {word: i for i, word in enumerate(dict.fromkeys(self.words + other.words))}
        classes = sorted({*self.classes, *other.classes})
        table, sizes = (
            np.zeros((len(classes), len(words)), np.int32),
            np.zeros(len(classes), np.int64),
        )
        for shard in self, other:
            rows = [*map(classes.index, shard.classes)]
            table[np.ix_(rows, [words[word] for word in shard.words])] += shard.table
            sizes[rows] += shard.class_sizes
        return type(self)(list(words), classes, table, sizes, other.spellings | self.spellings)

    def __radd__(self, other: object) -> Self:
        return self if other == 0 else NotImplemented  # for `sum`
