"""The records that `TextClassifier.explain` gives."""

from __future__ import annotations

from typing import NamedTuple

from pykernel import _core
from pykernel._checks import require_count
from pykernel._types import Label, Text


class Evidence(NamedTuple):
    """A word of the text, at [start, end). A negative weight speaks against the prediction."""

    text: str
    start: int
    end: int
    weight: float


class Neighbor(NamedTuple):
    """Training text number `document`. Its weight is its cosine with the text explained.

    `text` is its opening, [start, end), if the model keeps texts, and else is empty. `terms` are
    those that the two texts share, the heaviest first.
    """

    text: str
    start: int
    end: int
    weight: float
    label: Label
    document: int
    terms: tuple[str, ...] = ()

    @property
    def row(self) -> int:
        """The same as `document`."""
        return self.document

    @property
    def similarity(self) -> float:
        """The same as `weight`."""
        return self.weight


def joined(text: Text) -> str:
    """A text as one str, even if it is already cut."""
    return text if isinstance(text, str) else "".join(_core.iter_texts(text))


def how_many(top: int | None, available: int) -> int:
    """How many records `explain(text, top)` gives."""
    return available if top is None else min(require_count("top", top, 0), available)


def merged(text: str, spans: list[tuple[int, int, float]], top: int | None) -> list[Evidence]:
    """Spans that overlap become one, with the sum of their weights. The largest come first."""
    found: list[Evidence] = []
    for start, end, weight in sorted(spans):
        if found and start < found[-1].end:
            last = found.pop()
            stop = max(end, last.end)
            found.append(Evidence(text[last.start : stop], last.start, stop, last.weight + weight))
        else:
            found.append(Evidence(text[start:end], start, end, weight))
    found = sorted((each for each in found if each.weight), key=lambda each: -abs(each.weight))
    return found[: how_many(top, len(found))]
