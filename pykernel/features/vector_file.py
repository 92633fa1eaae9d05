"""Reading word2vec's text format."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from pykernel import tables
from pykernel._sparse import Csr
from pykernel._types import Floats
from pykernel.features.vector_tables import pack_vectors
from pykernel.segment import Segmenter
from pykernel.tables.file import Lines, TableFile

if TYPE_CHECKING:
    from pykernel._container import Tables

# With no corpus, the mean comes from so many texts of so many words, drawn by Zipf's law.
SAMPLE_TEXTS = 2_000
SAMPLE_WORDS = 30


def read_tables(
    path: str | os.PathLike[str], encoding: str | None, limit: int | None, segmenter: Segmenter
) -> Tables:
    file = TableFile(Path(path), "txt", encoding)
    words, vectors = _read_rows(file, limit)

    ranks = np.arange(1, len(words) + 1)
    shares = 1 / ranks / (1 / ranks).sum()
    idf = np.log(1 + 1 / (SAMPLE_WORDS * shares))
    drawn = np.random.default_rng(0).choice(len(words), SAMPLE_TEXTS * SAMPLE_WORDS, p=shares)
    starts = np.arange(SAMPLE_TEXTS + 1) * SAMPLE_WORDS
    sample = Csr(starts, drawn, np.ones(len(drawn)), len(words)).to_matrix()
    return pack_vectors(words, vectors, idf, sample, segmenter)


def _read_rows(file: TableFile, limit: int | None) -> tuple[list[str], Floats]:
    lines = _filled_lines(file)
    first = next(lines, (0, ""))
    fields = first[1].split()
    n_promised = None
    if len(fields) == 2 and all(map(str.isdecimal, fields)):
        n_promised, width = map(int, fields)
    else:
        width = len(fields) - 1
        lines = chain([first], lines)
    if width < 1:
        raise file.error("holds no vectors: each line must have a word, and then its numbers")

    words: list[str] = []
    rows: list[Floats] = []
    for number, line in lines:
        if len(words) == limit:
            return words, np.array(rows)
        word, *numbers = line.rsplit(maxsplit=width)
        row = _parsed(numbers)
        if row is None or len(row) != width or _ends_in_number(word):
            raise file.error(
                f"expected a word and {width} numbers, in word2vec's text format", number
            )
        words.append(word.strip())
        rows.append(row)
    if not words or n_promised not in (None, len(words)):
        raise file.error(f"its first line promises {n_promised:,} words, but it has {len(words):,}")
    return words, np.array(rows)


def _filled_lines(file: TableFile) -> Iterator[tuple[int, str]]:
    contents = cast(Lines, tables.read_tables(file, lambda separator, rows: False))
    for number, line in enumerate(chain.from_iterable(contents.blocks), 1):
        if line[:1] in ("\u3000", "\xa0") and line[1:2] == " ":
            yield number, "_" + line[1:]  # some files have a vector for such a space
        elif line.strip():
            yield number, line


def _parsed(numbers: list[str]) -> Floats | None:
    try:
        row = np.array(numbers, np.float64)
    except ValueError:
        return None
    return row.astype(np.float32) if (abs(row) < 1e18).all() else None


def _ends_in_number(word: str) -> bool:
    """A word may hold a space, but then one number too many would pass for a part of it."""
    _, *later = word.split()
    return bool(later) and "." in later[-1] and _parsed(later[-1:]) is not None
