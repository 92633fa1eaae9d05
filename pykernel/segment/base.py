"""What all segmenters share."""

from __future__ import annotations

from pykernel import _core
from pykernel._model import Model, bundled, from_bytes, to_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, ClassVar, Self

    from pykernel._container import State


class Segmenter(_core.Segmenter, Model):
    """Cuts text into words, with `cut`, `cut_batch` and `spans`. Immutable; threads may share it.

    No segmenter splits a Latin word, a number, a URL or an emoji sequence. Width, letter case and
    traditional or simplified script make no difference to where it cuts.
    """

    _tagger: ClassVar[str]

    def _attach(self, tables: State, user_words: State) -> Self:
        _core.Segmenter.__init__(self, self._tagger, tables, user_words)
        self._tables, self._user_words = tables, user_words
        return self

    def with_words(self, words: Iterable[str]) -> Self:
        """A new segmenter that also keeps these words whole. It shares this one's tables.

        Where user words overlap, the leftmost wins, then the longest. None matches inside a Latin
        word or a number.
        """
        if isinstance(words, str):
            raise TypeError("expected a list of words, not one word: wrap it in a list")
        return self._from_state(
            {"tables": self._tables, "user_words": _core.build_user_words(self, words)}
        )

    def _state(self) -> State:
        return {"tables": self._tables, "user_words": self._user_words}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls.__new__(cls)._attach(state["tables"], state["user_words"])

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (to_bytes(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{' with user words' if self._user_words else ''}>"


class WhitespaceSegmenter(Segmenter):
    """For text that is already cut, with white space between its words."""

    _tagger = "whitespace"

    def __init__(self) -> None:
        self._attach(character_tables(bundled("segmenter")), {})


def character_tables(segmenter: Segmenter) -> State:
    """The tables by which a segmenter folds and classes characters."""
    return {name: segmenter._tables[name] for name in ("character_pages", "character_changes")}
