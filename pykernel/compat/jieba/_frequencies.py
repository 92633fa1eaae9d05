"""A tokenizer's FREQ."""

from __future__ import annotations

from collections.abc import MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pykernel import _core


class Frequencies(MutableMapping[str, int]):
    """The compiled dictionary as a mapping. As in jieba, each word's prefixes are keys too."""

    def __init__(self, words: _core.JiebaWords) -> None:
        self._words = words
        self._added: list[str] = []

    # Mapping's overloads would need `typing` at start-up.
    def get[T](self, word: str, default: T | None = None) -> int | T | None:  # type: ignore[override]
        return self._words.get(word, default)

    def __contains__(self, word: object) -> bool:
        return self._words.get(word) is not None

    def __getitem__(self, word: str) -> int:
        frequency = self._words.get(word)
        if frequency is None:
            raise KeyError(word)
        return frequency

    def __setitem__(self, word: str, frequency: int) -> None:
        is_new = word not in self
        self._words.set(word, frequency)
        if is_new:
            self._added.append(word)

    def __delitem__(self, word: str) -> None:
        """The key stays, with a frequency of 0."""
        if word not in self:
            raise KeyError(word)
        self._words.set(word, 0)

    def clear(self) -> None:
        for word in self:
            del self[word]

    def copy(self) -> dict[str, int]:
        return dict(self)

    def __iter__(self) -> Iterator[str]:
        words = self._words.first_words() + self._added
        prefixes = (word[:end] for word in words for end in range(1, len(word) + 1))
        return iter(dict.fromkeys(prefixes))

    def __len__(self) -> int:
        return sum(1 for _ in self)
