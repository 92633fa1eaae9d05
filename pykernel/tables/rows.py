"""A table's rows as text, and what its columns look like."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from math import isclose
from typing import NamedTuple

from pykernel.tables.cells import cell_text, is_figure, name_key, parse_number
from pykernel.tables.file import Table

TOTALS = "total", "合计", "总计"  # what a spreadsheet's last row may be called

_wordings = re.compile(r"[\u3400-\u9fff]|[A-Za-z]+(?=[,.]? )").findall


class TextRow(NamedTuple):
    number: int
    cells: list[str]  # stripped


def cell_at(cells: Sequence[str], place: int | None) -> str:
    """Empty if the row is too short, or the table has no such column."""
    return cells[place] if place is not None and place < len(cells) else ""


def text_rows(numbers: Sequence[int], rows: Sequence[Sequence[object]]) -> list[TextRow]:
    """The rows that are not blank, as text."""
    texts = ([cell_text(cell).strip() for cell in row] for row in rows)
    return [TextRow(number, row) for number, row in zip(numbers, texts, strict=True) if any(row)]


def all_rows(table: Table) -> list[TextRow]:
    """The same for a whole table, after any names that its format gives the columns.

    The fences of a table pasted from Markdown are left out, and so is a last row of sums.
    """
    rows = [row for block in table.blocks for row in text_rows(*block)]
    rows = [row for row in rows if not row.cells[0].startswith("```")]
    if rows and name_key(rows[-1].cells[0]) in TOTALS and _ends_in_a_sum(rows):
        rows.pop()
    return [TextRow(0, table.names), *rows] if table.names else rows


def _ends_in_a_sum(rows: Sequence[TextRow]) -> bool:
    for cell, column in zip(rows[-1].cells, columns_of(rows[:-1]), strict=False):
        total = parse_number(cell)
        numbers = [number for number in map(parse_number, column) if number is not None]
        if total is not None and len(numbers) > 1 and isclose(total, sum(numbers)):
            return True
    return False


def columns_of(rows: Sequence[TextRow]) -> list[list[str]]:
    """Each column's cells that are not empty."""
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return [[cell for cell in column if cell] for column in columns]


def are_figures(cells: list[str]) -> bool:
    return 2 * sum(map(is_figure, cells)) > len(cells)


def are_categories(cells: list[str]) -> bool:
    return len(cells) >= 4 and 2 * len(set(cells)) <= len(cells)


def wordiness(text: str) -> int:
    """About how many Chinese characters or words it has. A code or an address has none."""
    return len(_wordings(text[:1000]))
