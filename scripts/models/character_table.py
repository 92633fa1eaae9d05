"""Computes the table by which segmenters fold and class characters.

csrc/core/text/characters.hpp works through an example of it.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import unicodedata
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import regex

from pykernel._core import CharacterKind as Kind
from pykernel._core import CharacterLayout

if TYPE_CHECKING:
    from pykernel._container import Tables

# A later line overrules an earlier one.
KINDS = [
    (Kind.HAN, r"\p{Han}"),
    (Kind.PUNCTUATION, r"\p{P}|[~|]"),
    (Kind.NUMERAL, "[〇○零一二三四五六七八九十百千万亿两廿卅]"),
    (Kind.LETTER, r"(?=\p{L})[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Hangul}]"),
    (Kind.DIGIT, r"\p{Nd}"),
    (Kind.EMOJI, r"\p{Extended_Pictographic}"),
    (Kind.FLAG_HALF, r"\p{Regional_Indicator}"),
    (Kind.MARK, r"[\p{M}\p{Emoji_Modifier}\U000E0020-\U000E007F]"),
    (Kind.JOINER, "\u200d"),
    (Kind.SPACE, r"[\s\x1c-\x1f]"),
]

# Simplified text has these too, so OpenCC leaves them; but traditional text writes 瞭解 and 回覆.
ALSO_TRADITIONAL = "瞭了 覆复 藉借 彷仿 甦苏 祇只 衹只 邨村 妳你 牠它 "
# Text from a PDF has radicals for characters. Unicode decomposes the Kangxi ones, but not these.
RADICALS = (
    "⺎兀 ⺠民 ⻁虎 ⻄西 ⻅见 ⻆角 ⻉贝 ⻋车 ⻑长 ⻓长 ⻔门 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻢马 "
    "⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫齐 ⻬齐 ⻭齿 ⻮齿 ⻯龙 ⻰龙 ⻲龟 ⻳龟"
)


def character_tables() -> Tables:
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    kinds = np.zeros(len(everything), np.uint32)
    for kind, pattern in KINDS:
        kinds[[match.start() for match in regex.finditer(pattern, everything)]] = kind

    # Taiwan's and Hong Kong's own forms (著 for 着) count too, unless they are also simplified.
    simplified = _opencc_table("TSCharacters")
    regional = _opencc_table("HKVariantsRev") | _opencc_table("TWVariantsRev")
    taken = set(simplified.values())
    variants = {old: new for old, new in regional.items() if old not in taken} | simplified
    variants |= {pair[0]: pair[1] for pair in (ALSO_TRADITIONAL + RADICALS).split()}

    folded = np.array([ord(_fold(char, variants)) for char in everything], np.uint32)
    codes = np.arange(len(folded), dtype=np.uint32)
    changes = (kinds[folded] << CharacterLayout.KIND_SHIFT) | (folded ^ codes)
    all_pages = changes.reshape(-1, CharacterLayout.PAGE_SIZE)
    pages, page_of = np.unique(all_pages, axis=0, return_inverse=True)
    return {
        "character_pages": page_of.astype(np.uint16),
        "character_changes": pages,
        "unit_rules": np.array([CharacterLayout.UNIT_RULES], np.uint8),
    }


def _fold(char: str, variants: dict[str, str]) -> str:
    """Fold until nothing changes, so that folded text folds to itself."""
    seen = []
    while char not in seen:
        seen.append(char)
        char = _fold_once(char, variants)
    cycle = seen[seen.index(char) :]
    return min(cycle)


def _fold_once(char: str, variants: dict[str, str]) -> str:
    tag, _, code = unicodedata.decomposition(char).partition(" ")
    if tag in ("<wide>", "<narrow>", "<small>") or (code and "RADICAL" in unicodedata.name(char)):
        return chr(int(code, 16))
    for form in (unicodedata.normalize("NFC", char), char.upper().lower(), char.lower()):
        if len(form) == 1 and form != char:
            return form
    return variants.get(char, char)


def _opencc_table(name: str) -> dict[str, str]:
    """Each character's first counterpart."""
    package = Path(str(distribution("opencc").locate_file("opencc/clib")))
    with tempfile.TemporaryDirectory() as folder:
        source = package / f"share/opencc/{name}.ocd2"
        exported = Path(folder, name)
        options = ["-i", str(source), "-o", str(exported), "-f", "ocd2", "-t", "text"]
        subprocess.run([package / "bin/opencc_dict", *options], check=True)
        rows = [line.split() for line in exported.read_text(encoding="utf-8").splitlines()]
    return {row[0]: row[1] for row in rows}
