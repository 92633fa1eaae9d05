"""A list of terms, as parallel arrays."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._core import TermFlag
from pykernel._stored import stored_array
from pykernel._types import Floats, Integers, Mask

if TYPE_CHECKING:
    from pykernel._container import State

_FORMS = {
    0: "{}",
    TermFlag.GRAM: "[{}]",
    TermFlag.NEGATED: "¬{}",
    TermFlag.NEGATED | TermFlag.GRAM: "¬[{}]",
}


@dataclass(frozen=True)
class Terms:
    """The word 质量, the n-gram [很好] and the negated word ¬好 are

    flags  0 GRAM NEGATED        text  质量很好好        text_ends  2 4 5
    """

    keys: NDArray[np.uint64]
    idf: Floats
    flags: NDArray[np.uint8]
    text: NDArray[np.uint32]  # code points
    text_ends: NDArray[np.int64]

    @classmethod
    def with_spellings(cls, keys: memoryview[int], idf: memoryview[float], state: State) -> Self:
        return cls(
            keys=np.asarray(keys),
            idf=np.asarray(idf),
            flags=stored_array(state, "flags", np.uint8),
            text=stored_array(state, "text", np.uint32),
            text_ends=stored_array(state, "text_ends", np.int64),
        )

    def spellings(self) -> State:
        """What a model file holds beside the vocabulary."""
        return {"flags": self.flags, "text": self.text, "text_ends": self.text_ends}

    def take(self, chosen: Integers) -> Self:
        lengths = np.diff(self.text_ends, prepend=0)[chosen]
        ends = np.cumsum(lengths)
        shifts = self.text_ends[chosen] - ends  # from a code point's new place to its old
        places = np.repeat(shifts, lengths) + np.arange(lengths.sum())
        return type(self)(
            self.keys[chosen], self.idf[chosen], self.flags[chosen], self.text[places], ends
        )

    def are_negated(self) -> Mask:
        return (self.flags & TermFlag.NEGATED).astype(bool)

    def negated_keys(self) -> NDArray[np.uint64]:
        """The key of each term's negated form, or of its plain form if it is negated."""
        return self.keys ^ np.uint64(_core.NEGATED_KEY)

    def with_negations_of(self, plain: Integers) -> Self:
        """These terms, and then the negated forms of some."""
        both = self.take(np.concatenate([np.arange(len(self.keys)), plain]))
        keys = np.concatenate([self.keys, self.negated_keys()[plain]])
        flags = np.append(self.flags, self.flags[plain] | TermFlag.NEGATED)
        return replace(both, keys=keys, flags=flags)

    def names(self) -> NDArray[np.object_]:
        text = self.text.tobytes().decode("utf-32-le", "surrogatepass")
        ends = self.text_ends.tolist()
        spans = zip(self.flags.tolist(), [0, *ends], ends, strict=False)
        names = [_FORMS[flags].format(text[start:end]) for flags, start, end in spans]
        return np.array(names, object)
