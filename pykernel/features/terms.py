"""A list of terms, as parallel arrays."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core

GRAM, NEGATED = 1, 2  # as in csrc/core/features/analyzer.hpp


@dataclass(frozen=True)
class Terms:
    keys: NDArray[np.uint64]
    idf: NDArray[np.float32]
    flags: NDArray[np.uint8]
    text: NDArray[np.uint32]  # the terms' code points, end to end
    text_ends: NDArray[np.int64]

    @classmethod
    def from_tables(cls, tables: dict[str, Any]) -> Self:
        return cls(*(np.asarray(tables[field.name]) for field in fields(cls)))

    def to_state(self) -> dict[str, Any]:
        return {
            "vocabulary": _core.build_vocabulary(self.keys, self.idf),
            "spellings": {"flags": self.flags, "text": self.text, "text_ends": self.text_ends},
        }

    def take(self, chosen: NDArray[np.intp]) -> Self:
        lengths = np.diff(self.text_ends, prepend=0)[chosen]
        ends = np.cumsum(lengths)
        places = np.repeat(self.text_ends[chosen] - ends, lengths) + np.arange(lengths.sum())
        return type(self)(
            self.keys[chosen], self.idf[chosen], self.flags[chosen], self.text[places], ends
        )

    def negated_keys(self) -> NDArray[np.uint64]:
        """The key of each term's negated twin, or of its plain twin if it is negated."""
        return self.keys ^ np.uint64(_core.NEGATED_KEY)

    def with_negations_of(self, plain: NDArray[np.intp]) -> Self:
        """These terms, and then the negated twins of some."""
        count = len(self.keys)
        both = self.take(np.concatenate([np.arange(count), plain]))
        keys = np.concatenate([self.keys, self.negated_keys()[plain]])
        return replace(both, keys=keys, flags=np.append(self.flags, self.flags[plain] | NEGATED))

    def names(self) -> NDArray[np.object_]:
        text = self.text.tobytes().decode("utf-32-le", "surrogatepass")
        ends = self.text_ends.tolist()
        forms = ("{}", "[{}]", "¬{}", "¬[{}]")  # by flags
        spans = zip(self.flags.tolist(), [0, *ends], ends, strict=False)
        return np.array([forms[flags].format(text[a:b]) for flags, a, b in spans], object)
