"""What the lines or the columns of a dictionary file mean."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from pykernel.tables import read_tables
from pykernel.tables.cells import NUMBER, is_figure, name_key, parse_number
from pykernel.tables.file import TOP_ROWS, Lines, Table, TableFile
from pykernel.tables.header import has_names_over_numbers, split_at_header
from pykernel.tables.rows import TextRow, all_rows, are_figures, cell_at, columns_of

Entries = Iterator[tuple[str, float | None]]  # each word, and its frequency if it has one

WORD_COLUMNS = {
    *("word", "words", "term", "token", "name", "keyword"),
    *("词", "词语", "词汇", "词条", "单词", "术语", "关键词", "名称"),
    *("詞", "詞語", "詞彙", "詞條", "名稱"),
}
FREQUENCY_COLUMNS = set("freq frequency count weight 词频 频率 频次 次数 权重 詞頻 頻率".split())

_GAP = r"[\s,，;；]++"
_TAG = r"[a-z]++|N[RSTZ]?|VN?"  # a part of speech
# The word grows by whole runs, and none is given back: a long line is then read only once.
_WORD = rf"[,，;；]*+[^\s,，;；]*+(?:{_GAP}[^\s,，;；]*+)*?"

# The three things that may follow a word, as in `区块链 10 nz`, `蓝翔 nz` and `区块链 1O nz`.
_FREQUENCY = rf"{_GAP}({NUMBER})(?:{_GAP}[A-Za-z]\w*+)?"
# After a Latin letter, a space alone starts no tag: `machine learning` is one word.
_TAG_ALONE = rf"(?:(?<![A-Za-z]){_GAP}|[,，;；]\s*+)(?:{_TAG})"
_MISSPELT_FREQUENCY = rf"(?<![\x00-\x7f]){_GAP}([-+]?\d[!-~]*+)(?:{_GAP}(?:{_TAG}))?"

_split_line = re.compile(
    rf"({_WORD})(?:{_FREQUENCY}|{_TAG_ALONE}|{_MISSPELT_FREQUENCY})?[,，;；]*+"
).fullmatch
_is_tag = re.compile(r"[A-Za-z]{1,3}|[名动副代量]词|形容词").fullmatch


def read_dictionary(path: str | os.PathLike[str], encoding: str | None = None) -> dict[str, float]:
    """Read a file of words and their frequencies.

    A line is `word [frequency] [part of speech]`, and the last is not used. Spaces, tabs or commas
    may separate them; a table or a workbook may also have a header. Only with tabs, or in a table,
    may a word end in a space and a number. Of a word's lines, the last holds.

    Parameters
    ----------
    path : str or path-like
        A text file, a table such as CSV, or a workbook.
    encoding : str, default=None
        That of the file. None finds it from the file.

    Returns
    -------
    dict of str to float
        Each word's frequency, for `DictSegmenter` or `with_words`. A word with none gets the
        median, or 1.
    """
    file = TableFile(Path(path), encoding=encoding)
    contents = read_tables(file, _is_table)
    if isinstance(contents, Lines):
        lines = chain.from_iterable(contents.blocks)
        entries = _line_entries(file, enumerate(lines, 1))
    else:
        entries = chain.from_iterable(map(_table_entries, contents))
    found = dict(entries)
    if all(map(is_figure, found)):
        raise file.error("holds no words")

    given = sorted(count for count in found.values() if count is not None)
    if given and given[0] < 0:
        word = next(word for word, count in found.items() if count == given[0])
        raise file.error(f"the frequency of {word!r} is negative")
    median = given[len(given) // 2] if given else 0
    default = median or 1.0  # a frequency of 0 would leave the word out
    return {word: default if count is None else count for word, count in found.items()}


def _is_table(separator: str, rows: list[list[str]]) -> bool:
    """Unless its commas are those of sayings, or of `云计算 1,000`."""
    if separator == "\t":
        return True
    lines = (separator.join(row) for row in rows)
    has_values = any(
        is_figure(cell) or _is_tag(cell) or _is_column_name(cell)
        for row in rows
        for cell in row[1:]
    )
    return has_values and not any(re.search(r"\S\s+\d{1,3},\d{3}\b", line) for line in lines)


def _line_entries(file: TableFile, lines: Iterable[tuple[int, str]]) -> Entries:
    for number, line in lines:
        entry = line.strip()
        parts = _split_line(entry) if entry else None
        if parts is None:
            continue
        word, count, misspelt = parts.groups()
        if misspelt:
            cause = f"the frequency of {word!r} is {misspelt!r}, not a number"
            raise file.error(f"{cause}; if it is part of the word, use tabs or CSV", number)
        frequency = float(count.replace(",", "")) if count else None
        yield word, frequency


def _table_entries(table: Table) -> Entries:
    _, header, rows = split_at_header(all_rows(table), _is_column_name, _is_header)
    names = [name_key(cell) for cell in header]
    word_at = next((at for at, name in enumerate(names) if name in WORD_COLUMNS), None)
    count_at = next((at for at, name in enumerate(names) if name in FREQUENCY_COLUMNS), None)
    is_by_position = word_at is None and count_at is None
    if word_at is None:  # pass over a column of serial numbers
        columns = enumerate(columns_of(rows[:TOP_ROWS]))
        word_at = next((at for at, cells in columns if _are_words(cells)), 0)

    is_text = table.file.find_format() == "txt"
    for number, cells in rows:
        if is_text and len(cells) == 1:
            yield from _line_entries(table.file, [(number, cells[0])])
            continue
        word = cell_at(cells, word_at)
        if not word:
            continue
        if is_by_position:  # the first later cell that is no part of speech
            later = filter(None, cells[word_at + 1 :])
            count = next((cell for cell in later if not cell[0].isalpha()), "")
        else:
            count = cell_at(cells, count_at)
        frequency = _frequency(table, number, word, count) if count else None
        yield word, frequency


def _are_words(cells: list[str]) -> bool:
    return not are_figures(cells) and not all(map(_is_tag, cells))


def _is_column_name(cell: str) -> bool:
    return name_key(cell) in WORD_COLUMNS or name_key(cell) in FREQUENCY_COLUMNS


def _is_header(rows: list[TextRow]) -> bool:
    """In a dictionary, a word's part of speech may stand where the other words have numbers."""
    cells = list(filter(None, rows[0].cells))
    if any(map(_is_column_name, cells)):
        return not any(map(is_figure, cells))
    has_tags = any(map(_is_tag, cells[1:]))
    return len(cells) > 1 and not has_tags and has_names_over_numbers(rows)


def _frequency(table: Table, row: int, word: str, cell: str) -> float:
    try:
        count = parse_number(cell, table.separator)
    except ValueError as error:
        raise table.file.error(f"the frequency of {word!r}, {error}", row) from None
    if count is None:
        raise table.file.error(f"the frequency of {word!r} is {cell!r}, not a number", row)
    return count
