"""Which aspect each opinion is about: near synonyms are one, or the user's own table decides."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from pykernel.features import default_vectors

# Cosines of word vectors. They were set by reading the groups that shopping reviews gave.
SYNONYMS = 0.8  # of two aspects
NEAR_SEED = 0.4  # of a clause and one of the user's words

MOST_ASPECTS = 2_000  # the commonest are compared; it bounds the time
LONGEST_WORD = 20  # characters
SUFFIXES = frozenset("子头儿度性感员")  # to share one of these says nothing

_TABLES = tomllib.loads(Path(__file__).with_name("usual.toml").read_text(encoding="utf-8"))


def _usual(table: str) -> dict[str, str]:
    """Each word of one of the tables in usual.toml, with its aspect."""
    return {word: name for name, words in _TABLES[table].items() for word in words.split()}


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(words, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE)


NAMED = _usual("named")
IMPLIED = _usual("implied")
VAGUE = _usual("vague")
_NAMING = _any_of(word for word in NAMED if len(word) > 1)
_IMPLYING = _any_of(IMPLIED)


def named_aspect(aspect: str, verdict: str) -> str:
    """What an opinion is about, or "" if that is nothing in particular."""
    if aspect and aspect not in VAGUE and len(aspect) <= LONGEST_WORD:
        return aspect
    found = _IMPLYING.search(verdict)
    return IMPLIED[found[0]] if found else ""


def by_synonyms(aspects: Sequence[str]) -> list[str]:
    """For each, the name of its near synonyms; or itself, if the others hold none."""
    groups = {}
    unlisted = []
    for word, _ in Counter(filter(None, aspects)).most_common():
        if listed := [word] if word in NAMED else _NAMING.findall(word):
            groups[word] = NAMED[listed[-1]]
        else:
            unlisted.append(word)
    groups |= _by_vectors(unlisted[:MOST_ASPECTS])

    sizes = Counter(groups.values())
    names = {word: group for word, group in groups.items() if sizes[group] > 1}
    return [names.get(aspect, aspect) for aspect in aspects]


def _by_vectors(words: list[str]) -> dict[str, str]:
    """Each word's leader, which is the nearest earlier word that is near enough.

    The vectors put 房间 near 早餐 as well as near 客房, so synonyms must also share a character.
    """
    vectors = default_vectors().embed(words)
    leaders = np.zeros_like(vectors)
    found = {}
    for place, word in enumerate(words):
        cosines = leaders[: place + 1] @ vectors[place]
        near = sorted(np.flatnonzero(cosines >= SYNONYMS).tolist(), key=lambda at: -cosines[at])
        letters = set(word) - SUFFIXES
        found[word] = next((words[at] for at in near if not letters.isdisjoint(words[at])), word)
        if found[word] == word:
            leaders[place] = vectors[place]
    return found


def by_table(
    aspects: Sequence[str], clauses: Sequence[str], table: Mapping[str, Iterable[str]]
) -> list[str]:
    """For each, the name whose words it holds, or else is nearest to; or ""."""
    names = _names_by_word(table)
    search = _any_of(names).search
    seeds = list(names)
    cosines = default_vectors().embed(clauses) @ default_vectors().embed(seeds).T
    nearest = zip(cosines.argmax(axis=1).tolist(), cosines.max(axis=1).tolist(), strict=True)
    found = []
    for aspect, clause, (seed, cosine) in zip(aspects, clauses, nearest, strict=True):
        if listed := search(aspect) or search(clause):
            found.append(names.get(listed[0].lower(), ""))
        else:
            found.append(names[seeds[seed]] if cosine >= NEAR_SEED else "")
    return found


def _names_by_word(table: Mapping[str, Iterable[str]]) -> dict[str, str]:
    if not table:
        raise ValueError("the table of aspects is empty")
    names: dict[str, str] = {}
    for name, words in table.items():
        if isinstance(words, str):
            raise TypeError(f"the words of {name!r} must be a list, not one str")
        for word in filter(None, words):
            if names.setdefault(word.lower(), name) != name:
                raise ValueError(
                    f"{word!r} is listed under both {names[word.lower()]!r} and {name!r}"
                )
    names = {name.lower(): name for name in table if name} | names
    # A usual aspect's other words follow it, unless the table divides them.
    owners = defaultdict(set)
    for word in names.keys() & NAMED.keys():
        owners[NAMED[word]].add(names[word])
    implied = {
        word: min(owners[usual])
        for word, usual in NAMED.items()
        if len(word) > 1 and len(owners[usual]) == 1
    }
    return implied | names
