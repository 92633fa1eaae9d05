"""A lexicon's file as sheets of words: where its titles, its header and its columns are."""

import re
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pykernel.sentiment.lexicon.kinds import kinds_in_title, kinds_named, names_a_list
from pykernel.tables import read_tables
from pykernel.tables.cells import is_figure, name_key
from pykernel.tables.file import TOP_ROWS, Lines, TableFile
from pykernel.tables.header import has_names_over_numbers, split_at_header
from pykernel.tables.rows import TextRow, all_rows, are_figures

COLUMNS = {
    "word": "word words term 词语 词 词汇 词条 单词 情感词 詞語 詞",
    "polarity": "polarity sentiment label score 极性 極性 情感倾向 情感值 得分 分值",
    "intensity": "intensity strength factor 强度 強度",
    "category": "category emotion 情感分类 情感分類 辅助情感分类 輔助情感分類 情绪 类别",
    "kind": "kind",
}
POLARITIES = {
    **dict.fromkeys("positive pos + 正面 正 正向 褒义 积极".split(), 1),
    **dict.fromkeys("negative neg - 负面 负 负向 贬义 消极".split(), -1),
    **dict.fromkeys(["", "neutral", "中性"], 0),
}
ROLES = {name: role for role, names in COLUMNS.items() for name in names.split()}


class Sheet(NamedTuple):
    """A table of words, with its titles and its header taken off."""

    file: TableFile
    separator: str
    named: set[str]  # the kinds that its own name mentions, or else its file's
    title: str
    header: list[str]
    rows: list[TextRow]

    def places(self, role: str) -> list[int]:
        """Its columns for a role. DUTIR has a second category, with its intensity and polarity."""
        found = [at for at, name in enumerate(self.header) if ROLES.get(name_key(name)) == role]
        if role == "kind" or any(map(_is_column_name, self.header[1:])):
            return [0] if role == "word" and not found else found
        # With no names to go by, the columns are in their usual order, perhaps after a number.
        first = 1 if self.header and _is_numbered(self.rows) else 0
        return [first + list(COLUMNS).index(role)]


def read_sheets(file: TableFile, *, is_list: bool) -> list[Sheet]:
    """`is_list` says that the user has given the words' kind."""
    contents = read_tables(file, _is_table)
    if not isinstance(contents, Lines):
        found = [(table.file, table.separator, all_rows(table)) for table in contents]
    else:
        lines = enumerate(map(str.strip, chain.from_iterable(contents.blocks)), 1)
        found = [(file, "", [TextRow(number, [line]) for number, line in lines if line])]
    found = [each for each in found if each[2]]

    sheets = []
    for part, separator, rows in found:
        kinds = kinds_named(part.sheet or "")
        if len(found) == 1 or re.fullmatch(r"(?i)(sheet|工作表)\s*\d*", part.sheet or ""):
            kinds = kinds or kinds_named(Path(file.name).name)
        sheet = Sheet(part, separator, kinds, "", [], _split_at_spaces(rows))
        sheets.append(_without_headings(sheet, is_list or bool(kinds)))
    return sheets


def _is_table(separator: str, rows: list[list[str]]) -> bool:
    """Unless the only commas are those of sayings or of `好 1,000`."""
    if separator == "\t":
        return True
    return any(_is_value(cell) for row in rows for cell in row[1:]) and not any(
        re.search(r"\s[-+]?\d+$", row[0]) for row in rows if len(row) > 1
    )


def _is_column_name(cell: str) -> bool:
    return name_key(cell) in ROLES


def _is_value(cell: str) -> bool:
    key = name_key(cell)
    return bool(key) and (key in POLARITIES or key in ROLES or is_figure(key))


def _split_at_spaces(rows: list[TextRow]) -> list[TextRow]:
    """If most are `扭亏 1.5`. The spaces of a phrase, before its first value, stay."""

    def split(line: str) -> list[str]:
        parts = line.split()
        end = next((at for at in range(1, len(parts)) if _is_value(parts[at])), len(parts))
        return [" ".join(parts[:end]), *parts[end:]]

    parted = [
        TextRow(number, split(cells[0]) if len(cells) == 1 else cells) for number, cells in rows
    ]
    return parted if 2 * sum(len(row.cells) > 1 for row in parted) >= len(rows) else rows


def _without_headings(sheet: Sheet, is_list: bool) -> Sheet:
    def is_remark(row: TextRow) -> bool:
        return row.cells[0].startswith(("#", "//", "```")) and not any(
            map(_is_value, row.cells[1:])
        )

    titles = [row for row in sheet.rows[:TOP_ROWS] if is_remark(row)]
    rows = [row for row in sheet.rows if not is_remark(row)]
    while rows and _is_title(rows[0], rows[1:], is_list):
        titles.append(rows.pop(0))
    above, header, rows = split_at_header(rows, _is_column_name, _is_header)
    titles += above
    title = " ".join(cell for row in titles for cell in row.cells)
    return sheet._replace(title=title, header=header, rows=rows)


def _is_title(row: TextRow, below: list[TextRow], is_list: bool) -> bool:
    """A line that names a list, as HowNet's do, or a lone cell over rows that all have more."""
    filled = list(filter(None, row.cells))
    if kinds_in_title(filled[0]) and (len(filled) == 1 or "词语" in filled[0]):
        return True
    if is_list and not names_a_list(filled[0]):
        return False  # it is a word whose number was left out
    wider = sum(any(each.cells[1:]) for each in below[:TOP_ROWS])
    return len(filled) == 1 and 2 * wider > len(below[:TOP_ROWS])


def _is_header(rows: list[TextRow]) -> bool:
    cells = [name_key(cell) for cell in rows[0].cells if cell]
    if any(is_figure(cell) or cell in POLARITIES for cell in cells[1:]):
        return False
    return any(map(_is_column_name, cells)) or has_names_over_numbers(rows)


def _is_numbered(rows: list[TextRow]) -> bool:
    return are_figures([row.cells[0] for row in rows[:TOP_ROWS]])
