"""What all segmenters share."""

from __future__ import annotations

from pykernel import _core
from pykernel._model import Model, bundled, from_bytes, from_state, state_of, to_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import ClassVar, Self

    from pykernel._container import State, Tables


class Segmenter(_core.Segmenter, Model):
    """Cuts text into words, with `cut`, `cut_batch` and `spans`. Immutable; threads may share it.

    No segmenter splits a Latin word, a number, a date, a time, a URL or an emoji sequence. Width,
    letter case and traditional or simplified script make no difference to where it cuts.

    This is the base class. Get a segmenter from `default_segmenter`, `pykernel.load` or a
    subclass, each of which supplies the parameters.

    Parameters
    ----------
    tagger : {"crf", "dictionary", "whitespace"}
        The kernel that finds where words end.
    tables : dict of str to array
        The character table and that kernel's model, which are read in place.
    user_words : dict of str to array
        The compiled words of `with_words`; empty if there are none.

    Examples
    --------
    >>> from pykernel.segment import default_segmenter
    >>> default_segmenter().spans("我爱北京")
    [(0, 1), (1, 2), (2, 4)]
    """

    _tagger: ClassVar[str]

    def __init__(self, tagger: str, tables: Tables, user_words: Tables) -> None:
        super().__init__(tagger, tables, user_words)
        self._tables = tables
        self._user_words = user_words

    def with_words(self, words: Iterable[str], force: bool = False) -> Self:
        """Make a segmenter that also keeps these words whole.

        Parameters
        ----------
        words : iterable of str
            Where user words overlap, the leftmost wins, then the longest. None matches inside a
            Latin word or a number.
        force : bool, default=False
            Keep them always. By default a word gives way where it straddles a boundary and cuts
            into a word that the model knows and is sure of, as 天天 would in 今天天气.

        Returns
        -------
        Segmenter
            A new one of the same class, which shares this one's tables.
        """
        if isinstance(words, str):
            raise TypeError("expected a list of words, not one word: wrap it in a list")
        user_words = _core.build_user_words(self, words, force)
        return self._from_state({"tables": self._tables, "user_words": user_words})

    def _state(self) -> State:
        return {"tables": self._tables, "user_words": self._user_words}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        segmenter = cls.__new__(cls)  # a subclass's __init__ builds new tables, or refuses
        Segmenter.__init__(segmenter, cls._tagger, state["tables"], state["user_words"])
        return segmenter

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        return from_bytes, (to_bytes(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{' with user words' if self._user_words else ''}>"


class WhitespaceSegmenter(Segmenter):
    """For text that is already cut, with white space between its words.

    Examples
    --------
    >>> WhitespaceSegmenter().cut("我爱 北京")
    ['我爱', ' ', '北京']
    """

    _tagger = "whitespace"

    def __init__(self) -> None:
        super().__init__(self._tagger, character_tables(bundled("segmenter")), {})


def from_tables[S: "Segmenter"](kind: type[S], tables: Tables) -> S:
    """A segmenter of this class, with no user words."""
    return from_state(kind, {"tables": tables, "user_words": {}})


def tables_of(segmenter: Segmenter) -> Tables:
    """A segmenter's character table and its model."""
    tables: Tables = state_of(segmenter)["tables"]
    return tables


def user_words_of(segmenter: Segmenter) -> Tables:
    """A segmenter's compiled user words."""
    user_words: Tables = state_of(segmenter)["user_words"]
    return user_words


def character_tables(segmenter: Segmenter) -> Tables:
    """The tables by which a segmenter folds and classes characters."""
    tables = tables_of(segmenter)
    names = ("character_pages", "character_changes", "unit_rules")
    return {name: tables[name] for name in names if name in tables}
