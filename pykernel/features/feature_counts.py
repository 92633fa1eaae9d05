"""The counts behind the feature scores, for a corpus that comes in shards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_choice
from pykernel._labels import encode_labels
from pykernel._types import Label
from pykernel.features import scores
from pykernel.features.counting import Counts, count_documents
from pykernel.features.matcher import Matcher
from pykernel.features.selection import SCORES
from pykernel.segment import Segmenter


@dataclass(frozen=True, eq=False)
class FeatureCounts:
    """How many texts of each class hold each word. Get them from `of`; `a + b` adds two shards.

    Parameters
    ----------
    words : list of str
        With width, letter case and traditional script folded.
    classes : list of labels
        In sorted order.
    table : ndarray of shape (n_classes, n_words)
        The texts of the class that hold the word.
    class_sizes : ndarray of shape (n_classes,)
        The texts of each class.
    spellings : dict of str to str, default=<factory>
        How the texts spell the words that folding changes. By default it is empty.

    Examples
    --------
    >>> counts = FeatureCounts.of(["很好"], ["good"]) + FeatureCounts.of(["很差"], ["bad"])
    >>> counts.scores("chi_square")
    {'好': 2.0, '差': 2.0, '很': 0.0}
    """

    words: list[str]
    classes: list[Label]
    table: NDArray[np.int32]
    class_sizes: NDArray[np.int64]
    spellings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls, texts: Iterable[str], labels: Iterable[object], segmenter: Segmenter | None = None
    ) -> Self:
        """Count one shard.

        Parameters
        ----------
        texts : iterable of str
            The shard's texts.
        labels : iterable of labels
            One a text. A shard need not have every class.
        segmenter : Segmenter or None, default=None
            None is the bundled CRF.

        Returns
        -------
        FeatureCounts
            The shard's counts.
        """
        texts = _core.as_texts(texts)
        names, classes = encode_labels(labels, len(texts))
        stream = Matcher.of(segmenter=segmenter).stream(texts)
        counts = count_documents(stream.occurrences(), classes, len(names))
        return cls(stream.words, names.tolist(), counts.table, counts.class_sizes, stream.spellings)

    def scores(self, name: str, **options: str) -> dict[str, float]:
        """Score every word.

        Parameters
        ----------
        name : str
            Of one of this package's score functions, such as "chi_square".
        **options : str
            For that function, such as `combine="mean"`.

        Returns
        -------
        dict of str to float
            Each word's score, best first.
        """
        require_choice("name", name, SCORES)
        if not self.words:
            return {}
        found = getattr(scores, name)(Counts.of(self.table, self.class_sizes), None, **options)
        spelt = [self.spellings.get(word, word) for word in self.words]
        return {spelt[i]: float(found[i]) for i in np.argsort(-found, kind="stable")}

    def __add__(self, other: Self) -> Self:
        if not isinstance(other, FeatureCounts):
            return NotImplemented
        if self.class_sizes.sum() + other.class_sizes.sum() >= 2**31:
            raise ValueError("feature counts hold at most 2 billion texts")
        words = list(dict.fromkeys(self.words + other.words))
        column_of = {word: column for column, word in enumerate(words)}
        classes = sorted({*self.classes, *other.classes})
        table = np.zeros((len(classes), len(words)), np.int32)
        sizes = np.zeros(len(classes), np.int64)
        for shard in self, other:
            rows = [classes.index(label) for label in shard.classes]
            columns = [column_of[word] for word in shard.words]
            table[np.ix_(rows, columns)] += shard.table
            sizes[rows] += shard.class_sizes
        return type(self)(words, classes, table, sizes, other.spellings | self.spellings)

    def __radd__(self, other: object) -> Self:
        return self if other == 0 else NotImplemented  # for `sum`
