"""An HMM's symbols, or its states, as numbers."""

from collections.abc import Collection, Hashable, Iterable
from itertools import chain, repeat
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._labels import plain_label

# Set by judgement: far above any real alphabet, yet a stray huge integer is refused before a
# column of emissions is made for every integer below it.
MAX_SIZE = 1 << 26

# Sequences as a user gives them: each is a str, a list or an array.
type GivenSequences = Iterable[Collection[Hashable]]
type Values = NDArray[np.int64] | list[str]


class Sequences(NamedTuple):
    """Sequences end to end: ["ab", "c"] has the values ["a", "b", "c"] and the lengths [2, 1]."""

    values: Values
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, sequences: GivenSequences) -> Self:
        given = [sequences] if isinstance(sequences, str) else list(_core.plain_column(sequences))
        if isinstance(sequences, str) or not all(hasattr(each, "__len__") for each in given):
            raise TypeError("expected a list of sequences, not one sequence: wrap it in a list")
        lengths = np.array(list(map(len, given)), np.int64)

        filled = [each for each in given if len(each)]
        arrays = [
            each for each in filled if isinstance(each, np.ndarray) and each.dtype.kind in "iu"
        ]
        if not arrays or len(arrays) < len(filled):
            return cls(_integers_or_names(filled), lengths)
        values = np.concatenate(arrays)
        if values.size != len(values):
            raise ValueError(f"a step must be one symbol, but the steps are {values.shape}")
        return cls(values.ravel().astype(np.int64), lengths)


def _integers_or_names(sequences: GivenSequences) -> Values:
    values = list(chain.from_iterable(sequences))
    types = set(map(type, values))
    if not types <= {str, int}:
        values = [plain_label(each) for each in values]
        types = set(map(type, values))
    if all(issubclass(each, int | np.integer) for each in types):
        return np.array(values, np.int64)
    if not all(issubclass(each, str) for each in types):
        names = " and ".join(sorted(each.__name__ for each in types))
        raise TypeError(f"symbols and states must be all integers or all str, not {names}")
    return cast("list[str]", values)


class Alphabet:
    """The integers below `size`; or some names, numbered in order, and any other as the next."""

    def __init__(self, size: int, names: Iterable[str] = ()) -> None:
        if size > MAX_SIZE:
            raise ValueError(f"there may be at most {MAX_SIZE:,} symbols: number them from 0")
        self.size = size
        self.numbers = {name: number for number, name in enumerate(names)}

    @classmethod
    def learn(cls, values: Values, size: int | None, *, spare: int) -> Self:
        """`size` is what the user asked for. Names get `spare` more numbers, for the unseen."""
        if isinstance(values, np.ndarray):
            if size is None:
                size = max(int(values.max()) + 1, 1)
            return cls(size)
        names = sorted(set(values))
        if size is not None and size != len(names):
            raise ValueError(f"the sequences hold {len(names)} names, not the {size} asked for")
        return cls(len(names) + spare, names)

    def encode(self, values: Values) -> NDArray[np.int64]:
        has_names = bool(self.numbers)
        if len(values) and isinstance(values, np.ndarray) == has_names:
            raise TypeError(f"this HMM's symbols are {'str' if has_names else 'integers'}")
        if isinstance(values, np.ndarray):
            return values
        unseen = len(self.numbers)
        return np.fromiter(map(self.numbers.get, values, repeat(unseen)), np.int64)

    def names(self) -> list[str | int]:
        return list(self.numbers or range(self.size))
