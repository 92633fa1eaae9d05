"""An HMM's symbols, or its states, as numbers."""

from collections.abc import Iterable
from itertools import chain, repeat
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._labels import plain_label

MAX_SIZE = 1 << 26


class Sequences(NamedTuple):
    """Sequences end to end: an array if they hold integers, else a list."""

    values: Any
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, sequences: Iterable[Any]) -> Self:
        given = [sequences] if isinstance(sequences, str) else list(_core.plain_column(sequences))
        if isinstance(sequences, str) or not all(hasattr(each, "__len__") for each in given):
            raise TypeError("expected a list of sequences, not one sequence: wrap it in a list")
        lengths = np.array([*map(len, given)], np.int64)
        filled = [each for each in given if len(each)]
        if filled and all(
            isinstance(each, np.ndarray) and each.dtype.kind in "iu" for each in filled
        ):
            values = np.concatenate(filled)
            if values.size != len(values):
                raise ValueError(f"a step must be one symbol, but the steps are {values.shape}")
            return cls(values.ravel().astype(np.int64), lengths)

        listed = list(chain.from_iterable(filled))
        types = set(map(type, listed))
        if not types <= {str, int}:
            listed = [plain_label(each) for each in listed]
            types = set(map(type, listed))
        if all(issubclass(each, int | np.integer) for each in types):
            return cls(np.array(listed, np.int64), lengths)
        if not all(issubclass(each, str) for each in types):
            names = " and ".join(sorted(each.__name__ for each in types))
            raise TypeError(f"symbols and states must be all integers or all str, not {names}")
        return cls(listed, lengths)


class Alphabet:
    """The integers below `size`; or some names, numbered in order, and any other as the next."""

    def __init__(self, size: int, names: Iterable[str] = ()) -> None:
        if size > MAX_SIZE:
            raise ValueError(f"there may be at most {MAX_SIZE:,} symbols: number them from 0")
        self.size, self.numbers = size, {name: number for number, name in enumerate(names)}

    @classmethod
    def learn(cls, values: Any, size: int | None, *, spare: int) -> Self:
        if isinstance(values, np.ndarray):
            return cls(max(int(values.max()) + 1, 1) if size is None else size)
        names = sorted(set(values))
        if size is not None and size != len(names):
            raise ValueError(f"the sequences hold {len(names)} names, not the {size} asked for")
        return cls(len(names) + spare, names)

    def encode(self, values: Any) -> NDArray[np.int64]:
        if len(values) and isinstance(values, np.ndarray) == bool(self.numbers):
            raise TypeError(f"this HMM's symbols are {'str' if self.numbers else 'integers'}")
        if isinstance(values, np.ndarray):
            return values
        return np.fromiter(map(self.numbers.get, values, repeat(len(self.numbers))), np.int64)

    def names(self) -> list[Any]:
        return list(self.numbers or range(self.size))
