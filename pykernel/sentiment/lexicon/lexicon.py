"""Words with their polarity, intensity and emotion."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pykernel._checks import require_choice, require_positive
from pykernel._model import Model
from pykernel.features import negation
from pykernel.features.matcher import Modifiers, fold
from pykernel.sentiment.lexicon.categories import key_of
from pykernel.sentiment.lexicon.entry import Entry, polarity_score
from pykernel.sentiment.lexicon.kinds import KINDS

if TYPE_CHECKING:
    from pykernel._container import State

    EntryFields = (
        tuple[str] | tuple[str, int] | tuple[str, int, float] | tuple[str, int, float, str | None]
    )

BUNDLED = Path(__file__).with_name("bundled.csv")
LONGEST_WORD = 1000  # characters: the core refuses to fold a longer one
# A lexicon with more words of its own lists function words too, such as HowNet's 是 and 要.
LARGEST_TRUSTED = 5000

# These negate even where a lexicon lists them as polar words.
SURE_NEGATORS = frozenset("不 没 没有 不是 不会 不能 无 未 别 并非 毫无 not no never".split())
CONTRASTS = "但 但是 可是 然而 不过 却 只是 可惜的是 but however yet".split()


class Lexicon(Model):
    """Immutable. `a + b` has the words of both, and b's senses where they share a word.

    Width, letter case and traditional script are folded. The models add the bundled negators and
    degree words to a lexicon's own.

    Parameters
    ----------
    entries : iterable of Entry or of tuples, or mapping of str to int, default=()
        The senses, or each word's polarity.
    negators : iterable of str, default=()
        Words that reverse the next one, such as 没有.
    degrees : mapping of str to float, or None, default=None
        Each degree word's factor, such as 2 for 非常.
    clues : iterable of str, default=()
        Words that mark an opinion without giving it, such as 认为.

    Examples
    --------
    >>> lexicon = Lexicon({"給力": 1}) + Lexicon([("坑爹", -1, 7, "anger")])
    >>> lexicon.polarity("给力"), lexicon["坑爹"]
    (1, (Entry(word='坑爹', polarity=-1, intensity=7.0, category='anger'),))
    """

    def __init__(
        self,
        entries: Iterable[EntryFields] | Mapping[str, int] = (),
        *,
        negators: Iterable[str] = (),
        degrees: Mapping[str, float] | None = None,
        clues: Iterable[str] = (),
    ) -> None:
        fields = entries.items() if isinstance(entries, Mapping) else entries
        given = [_checked(each) for each in fields]
        self._senses: dict[str, tuple[Entry, ...]] = {}
        self._spellings: dict[str, str] = {}
        for word, entry in zip(fold(entry.word for entry in given), given, strict=True):
            if word != entry.word:
                self._spellings.setdefault(word, entry.word)
            sense = Entry(word, entry.polarity, entry.intensity, entry.category)
            known = self._senses.get(word, ())
            self._senses[word] = known if sense in known else (*known, sense)

        degrees = degrees or {}
        factors = [require_positive(f"the degree of {word!r}", degrees[word]) for word in degrees]
        self.degrees = dict(zip(fold(degrees), factors, strict=True))
        self.negators = frozenset(fold(negators))
        self.clues = frozenset(fold(clues))

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], encoding: str | None = None, *, kind: str | None = None
    ) -> Self:
        """Read DUTIR, HowNet, NTUSD, a list of words or a table. See docs/sentiment.md.

        Parameters
        ----------
        path : str or path-like
            A file, or a folder of them.
        encoding : str or None, default=None
            Of the text files. None detects it.
        kind : str or None, default=None
            What a list holds: "positive", "negative", "negator", "degree" or "clue"; or "word" for
            a table whose rows give their own polarity. None goes by its name or its title.

        Returns
        -------
        Lexicon
            The words of all the files.
        """
        from pykernel.sentiment.lexicon.files import read_lexicon

        if kind is not None:
            require_choice("kind", kind, KINDS)
        words = read_lexicon(Path(path), encoding, kind)
        return cls(words.entries, negators=words.negators, degrees=words.degrees, clues=words.clues)

    @staticmethod
    @functools.cache
    def bundled() -> Lexicon:
        """Get the lexicon that the models use by default.

        Returns
        -------
        Lexicon
            Some 4,300 words and 1,600 pairs such as 价格~高, model-labelled.
        """
        return Lexicon.read(BUNDLED, "utf-8") + Lexicon(negators=negation.NEGATORS)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the lexicon to one file.

        Parameters
        ----------
        path : str or path-like
            A .csv or .tsv file gets a table, to edit and `read` again. Any other gets a model file,
            for `pykernel.load`.
        """
        from pykernel.sentiment.lexicon.files import Words, write_table

        if Path(path).suffix.lower() in (".csv", ".tsv"):
            entries = self.entries_as_given()
            words = Words(entries, sorted(self.negators), self.degrees, sorted(self.clues))
            write_table(Path(path), words)
        else:
            super().save(path)

    @property
    def entries(self) -> list[Entry]:
        """Every sense, with its word folded."""
        return [sense for senses in self._senses.values() for sense in senses]

    def entries_as_given(self) -> list[Entry]:
        """List the senses with each word spelt as it was given: `entries` folds 著名 to 着名.

        Returns
        -------
        list of Entry
            In the order of `entries`.
        """
        spellings = self._spellings
        return [
            entry._replace(word=spellings[entry.word]) if entry.word in spellings else entry
            for entry in self.entries
        ]

    def polarity(self, word: str) -> int:
        """Look up which way a word's senses lean.

        Parameters
        ----------
        word : str
            In either script.

        Returns
        -------
        int
            1 or -1; or 0 if they balance, or the word is not listed.
        """
        score = polarity_score(self._senses.get(fold([word])[0], ()))
        return (score > 0) - (score < 0)

    def polarity_scores(self, *, wary: bool = True) -> dict[str, float]:
        """List the words that lean, and how far.

        Parameters
        ----------
        wary : bool, default=True
            If over 5,000 of the words are not in the bundled lexicon, leave out the single
            characters among those.

        Returns
        -------
        dict of str to float
            Each word's mean of polarity · intensity. A usual word has 1 or -1.
        """
        bundled = set(Lexicon.bundled())
        is_doubtful = wary and len(self._senses.keys() - bundled) > LARGEST_TRUSTED
        trusted = bundled if is_doubtful else set(self)
        scores = ((word, polarity_score(senses)) for word, senses in self._senses.items())
        return {
            word: score for word, score in scores if score and (len(word) > 1 or word in trusted)
        }

    def modifiers(self) -> Modifiers:
        """List the words that strengthen, weaken or reverse the others.

        Returns
        -------
        Modifiers
            `negators`, `degrees` and `contrasts`: this lexicon's and the bundled one's.
        """
        bundled = Lexicon.bundled()
        not_overridden = bundled.negators - self._senses.keys() - self.degrees.keys()
        negators = sorted(not_overridden | self.negators | SURE_NEGATORS)
        return Modifiers(negators, bundled.degrees | self.degrees, CONTRASTS)

    def __add__(self, other: Lexicon) -> Lexicon:
        if not isinstance(other, Lexicon):
            return NotImplemented
        both = Lexicon(
            negators=self.negators | other.negators,
            degrees=self.degrees | other.degrees,
            clues=self.clues | other.clues,
        )
        both._senses = self._senses | other._senses
        both._spellings = self._spellings | other._spellings
        return both

    __or__ = __add__

    def __getitem__(self, word: str) -> tuple[Entry, ...]:
        return self._senses[fold([word])[0]]

    def __contains__(self, word: object) -> bool:
        is_word = isinstance(word, str) and 0 < len(word) <= LONGEST_WORD
        return is_word and fold([str(word)])[0] in self._senses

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

    def __setstate__(self, state: dict[str, object]) -> None:
        self._spellings = {}  # a pickle of 0.1.0 has none
        vars(self).update(state)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _state(self) -> State:
        return {
            "entries": self.entries_as_given(),
            "degrees": list(self.degrees.items()),
            "negators": sorted(self.negators),
            "clues": sorted(self.clues),
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls(
            state["entries"],
            negators=state["negators"],
            degrees=dict(state["degrees"]),
            clues=state["clues"],
        )


def _checked(fields: EntryFields) -> Entry:
    if isinstance(fields, str):
        raise TypeError(f"an entry is a word with its polarity, not just {fields!r}")
    word, polarity, intensity, category = Entry(*fields)
    if polarity not in (-1, 0, 1):
        raise ValueError(f"the polarity of {word!r} must be 1, -1 or 0, not {polarity!r}")
    strength = require_positive(f"the intensity of {word!r}", intensity)
    return Entry(word, int(polarity), strength, key_of(category) if category else None)
