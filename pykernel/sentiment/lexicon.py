"""Words with their polarity, intensity and emotion."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from pykernel._checks import require_choice, require_positive
from pykernel._model import Model
from pykernel.features.matcher import Modifiers, fold
from pykernel.sentiment import starter
from pykernel.sentiment.categories import key_of
from pykernel.sentiment.lexicon_kinds import KINDS


class Entry(NamedTuple):
    """One sense of a word."""

    word: str
    polarity: int = 0  # 1, -1, or 0 for neither
    intensity: float = 5  # DUTIR's run from 1 to 9
    category: str | None = None  # an emotion: a DUTIR code or name, or any name of your own


class Lexicon(Model):
    """Immutable. `a + b` has the words of both, and b's senses where they share a word.

    Width, letter case and traditional script are folded. The models add the bundled negators and
    degree words to a lexicon's own.

    Parameters
    ----------
    entries : Entry records, or tuples of their fields; or a mapping from words to polarities.
    degrees : each degree word's factor, such as 2 for 非常.
    clues : words that mark an opinion without giving it, such as 认为.

    >>> lexicon = Lexicon({"給力": 1}) + Lexicon([("坑爹", -1, 7, "anger")])
    >>> lexicon.polarity("给力"), lexicon["坑爹"]
    (1, (Entry(word='坑爹', polarity=-1, intensity=7.0, category='anger'),))
    """

    def __init__(
        self,
        entries: Iterable[tuple[Any, ...]] | Mapping[str, int] = (),
        *,
        negators: Iterable[str] = (),
        degrees: Mapping[str, float] | None = None,
        clues: Iterable[str] = (),
    ) -> None:
        given = [*map(_checked, entries.items() if isinstance(entries, Mapping) else entries)]
        self._senses: dict[str, tuple[Entry, ...]] = {}
        self._spellings: dict[str, str] = {}
        for word, entry in zip(fold(entry.word for entry in given), given, strict=True):
            if word != entry.word:
                self._spellings.setdefault(word, entry.word)
            sense, known = Entry(word, *entry[1:]), self._senses.get(word, ())
            self._senses[word] = known if sense in known else (*known, sense)
        factors = [require_positive(f"the degree of {w!r}", f) for w, f in (degrees or {}).items()]
        self.degrees = dict(zip(fold(degrees or ()), factors, strict=True))
        self.negators, self.clues = frozenset(fold(negators)), frozenset(fold(clues))

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], encoding: str | None = None, *, kind: str | None = None
    ) -> Self:
        """From a file or a folder: DUTIR, HowNet, NTUSD, a list or a table. See docs/sentiment.md.

        `kind` says what a list holds where its name does not: "positive", "negative", "negator",
        "degree" or "clue"; or "word" for a table whose rows give their own polarity.
        """
        from pykernel.sentiment.lexicon_files import read_lexicon

        if kind is not None:
            require_choice("kind", kind, KINDS)
        words = read_lexicon(Path(path), encoding, kind)
        return cls(words.entries, negators=words.negators, degrees=words.degrees, clues=words.clues)

    @staticmethod
    @functools.cache
    def bundled() -> "Lexicon":
        """Some 600 common words, model-labelled."""
        entries = (
            Entry(word, polarity, intensity, category)
            for (category, polarity, intensity), words in starter.WORDS.items()
            for word in words.split()
        )
        degrees = {
            word: factor for factor, words in starter.DEGREES.items() for word in words.split()
        }
        return Lexicon(entries, negators=starter.NEGATORS, degrees=degrees, clues=starter.CLUES)

    def save(self, path: str | os.PathLike[str]) -> None:
        """To a .csv or .tsv file, a table to edit and `read` again; to any other, a model file."""
        from pykernel.sentiment.lexicon_files import write_table

        if Path(path).suffix.lower() in (".csv", ".tsv"):
            write_table(Path(path), self)
        else:
            super().save(path)

    @property
    def entries(self) -> list[Entry]:
        return [sense for senses in self._senses.values() for sense in senses]

    def entries_as_given(self) -> list[Entry]:
        """`entries`, with each word spelt as it was given: 著名 is folded to 着名."""
        spellings = self._spellings
        return [
            entry._replace(word=spellings[entry.word]) if entry.word in spellings else entry
            for entry in self.entries
        ]

    def polarity(self, word: str) -> int:
        """1 or -1 as its senses lean, or 0."""
        lean = lean_of(self._senses.get(fold([word])[0], ()))
        return (lean > 0) - (lean < 0)

    def modifiers(self) -> Modifiers:
        usual = Lexicon.bundled()
        negators = sorted(
            (usual.negators - self._senses.keys() - self.degrees.keys())
            | self.negators
            | _SURE_NEGATORS
        )
        return Modifiers(negators, usual.degrees | self.degrees, starter.CONTRASTS)

    def __add__(self, other: "Lexicon") -> "Lexicon":
        if not isinstance(other, Lexicon):
            return NotImplemented
        both = Lexicon(
            (sense for senses in (self._senses | other._senses).values() for sense in senses),
            negators=self.negators | other.negators,
            degrees=self.degrees | other.degrees,
            clues=self.clues | other.clues,
        )
        both._spellings = self._spellings | other._spellings
        return both

    __or__ = __add__

    def __getitem__(self, word: str) -> tuple[Entry, ...]:
        return self._senses[fold([word])[0]]

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and 0 < len(word) <= 1000 and fold([word])[0] in self._senses

    def __iter__(self) -> Iterator[str]:
        return iter(self._senses)

    def __len__(self) -> int:
        return len(self._senses)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self._meaning() == other._meaning()

    def _meaning(self) -> tuple[object, ...]:
        return self._senses, self.degrees, self.negators, self.clues

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} words>"

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_spellings": {}} | state)  # 0.1.0 kept none

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _state(self) -> dict[str, Any]:
        words = {"negators": sorted(self.negators), "clues": sorted(self.clues)}
        return {"entries": self.entries_as_given(), "degrees": list(self.degrees.items()), **words}

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        words = {name: state[name] for name in ("negators", "clues")}
        return cls(state["entries"], degrees=dict(state["degrees"]), **words)


_SURE_NEGATORS = frozenset("不 没 没有 不是 不会 不能 无 未 别 并非 毫无 not no never".split())


def lean_of(senses: Iterable[Entry]) -> float:
    """The mean of polarity · intensity, in units of a usual word."""
    leans = [sense.polarity * sense.intensity / 5 for sense in senses]
    return sum(leans) / max(len(leans), 1)


def _checked(fields: Any) -> Entry:
    if isinstance(fields, str):
        raise TypeError(f"an entry is a word with its polarity, not just {fields!r}")
    word, polarity, intensity, category = Entry(*fields)
    if polarity not in (-1, 0, 1):
        raise ValueError(f"the polarity of {word!r} must be 1, -1 or 0, not {polarity!r}")
    strength = require_positive(f"the intensity of {word!r}", intensity)
    return Entry(word, int(polarity), strength, key_of(category) if category else None)
