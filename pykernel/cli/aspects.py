"""The user's own table of aspects."""

import re
from argparse import ArgumentParser
from pathlib import Path

from pykernel.tables import read_tables
from pykernel.tables.cells import cell_text, name_key
from pykernel.tables.file import Lines, TableFile

HEADERS = frozenset(("aspect", "aspects", "name", "方面", "维度", "类别", "名称"))
_split = re.compile(r"[\s,，、;；:：|/]+").split


def add_aspects(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--aspects",
        type=Path,
        metavar="PATH",
        help="your own aspects, one a row: its name, and then a few of its words",
    )


def read_aspects(path: Path | None) -> dict[str, list[str]] | None:
    """Rows that repeat a name add to its words."""
    if path is None:
        return None
    file = TableFile(path, "txt" if path.suffix.lower() in (".csv", ".tsv") else None)
    rows = _rows(file)
    header = next((at for at, row in enumerate(rows) if name_key(row[0]) in HEADERS), -1)
    table: dict[str, list[str]] = {}
    for name, *words in rows[header + 1 :]:
        if name_key(name) not in HEADERS:
            table.setdefault(name, []).extend(words)
    if not table:
        raise file.error("lists no aspects")
    return table


def _rows(file: TableFile) -> list[list[str]]:
    """Each row's words. Any separator will do, so a text file is read as lines."""
    found = read_tables(file, lambda separator, rows: False)
    if isinstance(found, Lines):
        lines = [line.replace('"', "") for block in found.blocks for line in block]
    else:
        cells = (row for table in found for block in table.blocks for row in block.rows)
        lines = [",".join(map(cell_text, row)) for row in cells]
    rows = (
        list(filter(None, _split(line))) for line in lines if not line.startswith(("#", "sep="))
    )
    return list(filter(None, rows))
