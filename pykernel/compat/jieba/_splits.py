"""jieba's Force_Split_Words."""

from __future__ import annotations

from collections.abc import MutableSet

from pykernel.compat.jieba._tokenizer import forbidden_to_all, living_tokenizers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


class ForcedSplits(MutableSet[str]):
    """The words that the HMM must not find, as a set whose edits reach every tokenizer.

    It also shows the words that `del_word` keeps from one tokenizer's HMM, and can release them.
    """

    def add(self, word: str) -> None:
        if not isinstance(word, str):
            raise TypeError(f"a word must be a str, not {type(word).__name__}")
        forbidden_to_all.add(word)
        for tokenizer in living_tokenizers():
            tokenizer.forbid_word(word)

    def discard(self, word: str) -> None:
        forbidden_to_all.discard(word)
        for tokenizer in living_tokenizers():
            tokenizer.allow_word(word)

    def update(self, *groups: Iterable[str]) -> None:
        for word in set().union(*groups):
            self.add(word)

    def difference_update(self, *groups: Iterable[str]) -> None:
        for word in set().union(*groups):
            self.discard(word)

    def clear(self) -> None:
        self.difference_update(self)

    def copy(self) -> set[str]:
        return set().union(*(tokenizer.forbidden_words for tokenizer in living_tokenizers()))

    def __reduce__(self) -> tuple[type, tuple[set[str]]]:
        return set, (self.copy(),)

    def __contains__(self, word: object) -> bool:
        return any(word in tokenizer.forbidden_words for tokenizer in living_tokenizers())

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self.copy())

    def __repr__(self) -> str:
        return repr(self.copy())

    @classmethod
    def _from_iterable[T](cls, words: Iterable[T]) -> set[T]:
        """What operators such as `|` return."""
        return set(words)
