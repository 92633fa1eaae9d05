"""A text's emotions as a bar chart. It needs the extra [plot]."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pykernel._files import replacing
from pykernel.sentiment.emotion.base import Emotion
from pykernel.sentiment.lexicon.categories import both_names, key_of, name_of

if TYPE_CHECKING:
    from matplotlib.font_manager import FontProperties

WIDTH = 6.4  # inches
BAR_HEIGHT = 0.34
WORDS_SHOWN = 4
LONGEST_TITLE = 29


def draw_emotions(
    emotions: Sequence[Emotion], path: str | os.PathLike[str], text: str = ""
) -> None:
    """Draw what `explain` gave, in the format of the path's suffix.

    Where no installed font has the Chinese characters, it warns, and draws English names alone.
    """
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError:
        raise ValueError("a chart needs matplotlib: pip install matplotlib") from None

    names = [both_names(each.name) for each in emotions]
    notes = [_words_of(each) for each in emotions]
    font = _font_for("".join(names) + "中文")
    if font is None:
        names = _english_names(emotions)
        notes = [""] * len(names)
        text = ""
    glyphs = {} if font is None else _glyphs(str(font.get_file()))

    def drawable(words: str) -> str:
        return "".join(char for char in words if ord(char) in glyphs or char.isascii())

    title = drawable(" ".join(text.split())) if emotions else "none"
    if len(title) > LONGEST_TITLE:
        title = title[:LONGEST_TITLE] + "…"
    scores = [each.score for each in emotions]
    labels = [f"{score:.2f}  {drawable(note)}" for score, note in zip(scores, notes, strict=True)]

    figure = Figure((WIDTH, 1 + BAR_HEIGHT * max(len(names), 1)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(range(len(names)), scores)
    axes.bar_label(bars, labels, padding=4, fontproperties=font, parse_math=False)
    axes.set_yticks(range(len(names)), names, fontproperties=font, parse_math=False)
    axes.set_title(title, fontproperties=font, parse_math=False)
    axes.set(xlim=(0, 1.25), xticks=[0, 0.25, 0.5, 0.75, 1])
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    with replacing(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower() or "png", dpi=110)


def _words_of(emotion: Emotion) -> str:
    return " ".join(dict.fromkeys(word.text for word in emotion.words[:WORDS_SHOWN]))


def _english_names(emotions: Sequence[Emotion]) -> list[str]:
    names = [name_of(key_of(each.name), "en") for each in emotions]
    if not "".join(names).isascii():
        raise ValueError(
            "no installed font has these characters: install one, such as Noto Sans CJK"
        )
    warnings.warn(
        "no installed font has Chinese characters, so the chart is in English", stacklevel=3
    )
    return names


def _font_for(characters: str) -> FontProperties | None:
    """matplotlib's own list of fonts is cached, and would miss one that was just installed."""
    from matplotlib.font_manager import FontProperties, findSystemFonts

    paths = sorted(
        findSystemFonts(), key=lambda path: ("bold" in path.lower(), -Path(path).stat().st_size)
    )
    wanted = set(map(ord, characters))
    found = next((path for path in paths if _glyphs(path).keys() >= wanted), None)
    return None if found is None else FontProperties(fname=found)


def _glyphs(path: str) -> dict[int, int]:
    from matplotlib.ft2font import FT2Font

    try:
        return dict(FT2Font(path).get_charmap())
    except OSError, RuntimeError:
        return {}
