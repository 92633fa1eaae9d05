"""A lexicon's emotion words, as arrays."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, Self

import numpy as np

from pykernel._labels import plain_labels
from pykernel._types import Doubles, Indices, Mask
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.lexicon.categories import CLASSES, FINE, KNOWN, coarse, key_of, name_of
from pykernel.sentiment.lexicon.entry import USUAL_INTENSITY

NONE = "none"
# A word's weight grows more slowly than its intensity. Set by judgement.
INTENSITY_POWER = 0.75


class Ontology(NamedTuple):
    keys: list[str]  # of the categories
    words: list[str]
    plain: Doubles  # (words, categories): intensities
    negated: Doubles  # the same, in the opposite categories
    mild: Mask  # (words,): of a glad category, but no praise, such as 朋友
    usual: Indices  # (words,): the category of each one's first sense

    @classmethod
    def of(
        cls,
        lexicon: Lexicon,
        *,
        fine: bool,
        without: Collection[str] = (),
        more: Iterable[str] = (),
    ) -> Self:
        """`without` are fine categories to leave out; `more` are keys to add, with no words."""
        senses = [each for each in lexicon.entries if each.category not in (None, *without)]
        found = {_at_level(str(sense.category), fine) for sense in senses}.union(more)
        standard = FINE if fine else CLASSES
        if not found.isdisjoint(standard) and found <= KNOWN.keys():
            found |= set(standard).difference(without)
        if not found:
            raise ValueError("the lexicon has no emotion categories")

        keys = sorted(found, key=lambda key: name_of(key, "en"))
        columns = numbered(keys)
        rows = numbered(sense.word for sense in senses)
        plain = np.zeros((len(rows), len(keys)))
        negated = np.zeros_like(plain)
        mild = np.ones(len(rows), bool)
        for word, polarity, intensity, category in senses:
            key = str(category)
            cell = rows[word], columns[_at_level(key, fine)]
            plain[cell] = max(plain[cell], intensity)
            mild[rows[word]] &= polarity == 0 and coarse(key) in ("like", "happiness")
            opposite = KNOWN[key].opposite if key in KNOWN else None
            if opposite and _at_level(opposite, fine) in columns:
                negated[rows[word], columns[_at_level(opposite, fine)]] = intensity
        first_senses = {sense.word: str(sense.category) for sense in reversed(senses)}
        usual = np.array([columns[_at_level(first_senses[word], fine)] for word in rows], np.intp)
        return cls(keys, list(rows), plain, negated, mild, usual)


def weight_of(intensities: Doubles) -> Doubles:
    """1 for a usual word."""
    return (intensities / USUAL_INTENSITY) ** INTENSITY_POWER


def numbered(words: Iterable[str]) -> dict[str, int]:
    """Each distinct word's number, in the order of their first appearance."""
    return {word: number for number, word in enumerate(dict.fromkeys(words))}


def label_keys(labels: Iterable[object], *, fine: bool) -> list[str]:
    """Each label's category if `fine`, else its class; or "none"."""
    keys = (key_of(str(label)) for label in plain_labels(labels))
    return [NONE if key.casefold() in (NONE, "无") else _at_level(key, fine) for key in keys]


def _at_level(key: str, fine: bool) -> str:
    return key if fine else coarse(key)
