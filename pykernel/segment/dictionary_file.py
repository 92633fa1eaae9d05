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

Entries = Iterator[tuple[str, float | None]]

WORD_COLUMNS = {
    *("word", "words", "term", "token", "name", "keyword"),
    *("词", "词语", "词汇", "词条", "单词", "术语", "关键词", "名称"),
    *("詞", "詞語", "詞彙", "詞條", "名稱"),
}
FREQUENCY_COLUMNS = set("freq frequency count weight 词频 频率 频次 次数 权重 詞頻 頻率".split())

_GAP = r"[\s,，;；]++"
_TAG = r"[a-z]++|N[RSTZ]?|VN?"
# The word grows by whole runs, and none is given back: a long line is then read only once.
_split_line = re.compile(
    rf"([,，;；]*+[^\s,，;；]*+(?:{_GAP}[^\s,，;；]*+)*?)"
    rf"(?:{_GAP}({NUMBER})(?:{_GAP}[A-Za-z]\w*+)?"
    rf"|(?:(?<![A-Za-z]){_GAP}|[,，;；]\s*+)(?:{_TAG})"
    rf"|(?<![\x00-\x7f]){_GAP}([-+]?\d[!-~]*+)(?:{_GAP}(?:{_TAG}))?)?[,，;；]*+"
).fullmatch
_is_tag = re.compile(r"[A-Za-z]{1,3}|[名动副代量]词|形容词").fullmatch


def read_dictionary(path: str | os.PathLike[str], encoding: str | None = None) -> dict[str, float]:
    """Each line's word and frequency. A word with none gets the median, or 1.

    A line is `word [frequency] [part of speech]`, and the last is not used. Spaces, tabs or commas
    may separate them; a table or a workbook may also have a header. Only with tabs, or in a table,
    may a word end in a space and a number. Of a word's lines, the last holds.
    """
    file = TableFile(Path(path), encoding=encoding)
    contents = read_tables(file, _is_table)
    if isinstance(contents, Lines):
        found = dict(_line_entries(file, enumerate(chain.from_iterable(contents.blocks), 1)))
    else:
        found = dict(chain.from_iterable(map(_table_entries, contents)))
    if all(map(is_figure, found)):
        raise file.error("holds no words")
    given = sorted(count for count in found.values() if count is not None)
    if given and given[0] < 0:
        word = next(word for word, count in found.items() if count == given[0])
        raise file.error(f"the frequency of {word!r} is negative")
    usual = (given and given[len(given) // 2]) or 1.0
    return {word: usual if count is None else count for word, count in found.items()}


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
        if entry and (parts := _split_line(entry)):
            word, count, misspelt = parts.groups()
            if misspelt:
                cause = f"the frequency of {word!r} is {misspelt!r}, not a number"
                raise file.error(f"{cause}; if it is part of the word, use tabs or CSV", number)
            yield word, float(count.replace(",", "")) if count else None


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
        elif word := cell_at(cells, word_at):
            count = cell_at(cells, count_at)
            if is_by_position:
                later = filter(None, cells[word_at + 1 :])
                count = next((cell for cell in later if not cell[0].isalpha()), "")
            yield word, _frequency(table, number, word, count) if count else None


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
