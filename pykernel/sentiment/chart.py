"""A text's emotions as a bar chart. It needs the extra [plot]."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pykernel._files import replacing
from pykernel.sentiment.categories import both_names, key_of, name_of
from pykernel.sentiment.emotion import Emotion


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
    notes = [" ".join(dict.fromkeys(word.text for word in each.words[:4])) for each in emotions]
    font = _font_for("".join(names) + "中文")
    if font is None:
        names, text = [name_of(key_of(each.name), "en") for each in emotions], ""
        notes = [""] * len(names)
        if not "".join(names).isascii():
            raise ValueError(
                "no installed font has these characters: install one, such as Noto Sans CJK"
            )
        warnings.warn(
            "no installed font has Chinese characters, so the chart is in English", stacklevel=2
        )
    glyphs = {} if font is None else _glyphs(font.get_file())

    def drawable(words: str) -> str:
        return "".join(char for char in words if ord(char) in glyphs or char.isascii())

    figure = Figure((6.4, 1 + 0.34 * max(len(names), 1)), layout="constrained")
    axes, style = figure.subplots(), {"fontproperties": font, "parse_math": False}
    bars = axes.barh(range(len(names)), [each.score for each in emotions])
    labels = [
        f"{each.score:.2f}  {drawable(note)}" for each, note in zip(emotions, notes, strict=True)
    ]
    axes.bar_label(bars, labels, padding=4, **style)
    axes.set_yticks(range(len(names)), names, **style)
    title = drawable(" ".join(text.split()))
    axes.set_title(
        (title if len(title) < 30 else title[:29] + "…") if emotions else "none", **style
    )
    axes.set(xlim=(0, 1.25), xticks=[0, 0.25, 0.5, 0.75, 1])
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    with replacing(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower() or "png", dpi=110)


def _font_for(characters: str) -> Any:
    """matplotlib's own list of fonts is cached, and would miss one that was just installed."""
    from matplotlib.font_manager import FontProperties, findSystemFonts

    paths = sorted(
        findSystemFonts(), key=lambda path: ("bold" in path.lower(), -Path(path).stat().st_size)
    )
    wanted = set(map(ord, characters))
    found = next((path for path in paths if _glyphs(path).keys() >= wanted), None)
    return found and FontProperties(fname=found)


def _glyphs(path: str) -> dict[int, int]:
    from matplotlib.ft2font import FT2Font

    try:
        return dict(FT2Font(path).get_charmap())
    except (OSError, RuntimeError):
        return {}
