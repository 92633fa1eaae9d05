"""Counting opinions over a corpus, by aspect."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pykernel import _core
from pykernel._checks import require_count
from pykernel.sentiment.aspects import grouping
from pykernel.sentiment.aspects.finding import find_opinions

QUOTATIONS = 3
SHORTEST_QUOTATION = 5  # characters; a shorter one is quoted only for want of others
LONGEST_QUOTATION = 40
SURE = 900  # per mille, for a clause to be quoted first

# A quotation is shown to others, so it holds nothing like a phone number or an address.
has_contact = re.compile(r"\d[\d\s-]{6,}|[@＠]|://").search


class AspectCount(NamedTuple):
    """What a corpus says of one aspect. A text counts once on each side.

    Parameters
    ----------
    name : str
        Its usual or its commonest word, or its name in your table.
    words : list of str
        Those that named it, the commonest first.
    positive : list of int
        The places of the texts that praise it.
    negative : list of int
        Those of the texts that blame it.
    praise : list of str
        A few clauses that praise it, the commonest first.
    blame : list of str
        A few that blame it.
    """

    name: str
    words: list[str]
    positive: list[int]
    negative: list[int]
    praise: list[str]
    blame: list[str]


def count_opinions(
    texts: Iterable[str],
    aspects: Mapping[str, Iterable[str]] | None = None,
    *,
    top: int | None = None,
    n_jobs: int | None = 1,
) -> list[AspectCount]:
    """Count what some texts praise and blame.

    Parameters
    ----------
    texts : iterable of str
        Reviews, posts or messages.
    aspects : mapping of str to lists of str, or None, default=None
        Your own aspects, each with a few of its words. An opinion goes to the one whose word it
        holds or is near to, and else is left out. None merges near synonyms by the word vectors.
    top : int or None, default=None
        Give only the aspects that are among so many most praised, or so many most blamed.
    n_jobs : int or None, default=1
        Threads, or -1 for every core.

    Returns
    -------
    list of AspectCount
        The most often judged first.

    Examples
    --------
    >>> counts = count_opinions(["物流很快", "快递太慢了", "物流给力"])
    >>> [(each.name, each.positive, each.negative) for each in counts]
    [('物流', [0, 2], [1])]
    """
    texts = _core.as_texts(texts)
    found = find_opinions(texts, n_jobs)
    named = _slices(texts, found, "aspect_start", "aspect_end")
    verdicts = _slices(texts, found, "verdict_start", "verdict_end")
    words = list(map(grouping.named_aspect, named, verdicts, strict=True))
    if aspects is None:
        names = grouping.by_synonyms(words)
    else:
        names = grouping.by_table(words, _slices(texts, found, "start", "end"), aspects)

    places: dict[str, list[int]] = defaultdict(list)
    for place, name in enumerate(names):
        places[name].append(place)
    places.pop("", None)
    if top is not None:
        places = _most_judged(places, found, require_count("top", top))
    counts = [
        _count(name, [words[place] for place in some], found[some], texts)
        for name, some in places.items()
    ]
    return sorted(counts, key=lambda each: -len(each.positive) - len(each.negative))


def _slices(texts: Sequence[str], found: NDArray[np.void], start: str, end: str) -> list[str]:
    spans = zip(found["text"].tolist(), found[start].tolist(), found[end].tolist(), strict=True)
    return [texts[text][first:last] for text, first, last in spans]


def _most_judged(
    places: dict[str, list[int]], found: NDArray[np.void], top: int
) -> dict[str, list[int]]:
    kept: set[str] = set()
    owners = found["text"].tolist()
    sides = found["is_positive"].tolist()
    for side in (0, 1):
        n_texts = {
            name: len({owners[at] for at in some if sides[at] == side})
            for name, some in places.items()
        }
        kept.update(name for name, _ in Counter(n_texts).most_common(top))
    return {name: some for name, some in places.items() if name in kept}


def _count(
    name: str, words: list[str], found: NDArray[np.void], texts: Sequence[str]
) -> AspectCount:
    praising = found[found["is_positive"] == 1]
    blaming = found[found["is_positive"] == 0]
    return AspectCount(
        name=name,
        words=[word for word, _ in Counter(words).most_common() if word],
        positive=sorted(set(praising["text"].tolist())),
        negative=sorted(set(blaming["text"].tolist())),
        praise=_quotations(praising, texts),
        blame=_quotations(blaming, texts),
    )


def _quotations(found: NDArray[np.void], texts: Sequence[str]) -> list[str]:
    lengths = found["end"] - found["start"]
    is_telling = (found["per_mille"] >= SURE) & (lengths >= SHORTEST_QUOTATION)
    chosen = found[is_telling] if is_telling.sum() >= QUOTATIONS else found
    clauses = (
        clause for clause, _ in Counter(_slices(texts, chosen, "start", "end")).most_common()
    )
    fit = (each for each in clauses if len(each) <= LONGEST_QUOTATION and not has_contact(each))
    return list(islice(fit, QUOTATIONS))
