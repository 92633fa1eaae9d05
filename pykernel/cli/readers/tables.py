"""Rows of cells to texts and labels: what CSV files and workbooks have in common."""

from collections.abc import Iterator
from itertools import chain

from pykernel.cli.readers.columns import find_columns, find_extra, matching, name_key
from pykernel.cli.readers.source import Batch, Source

Row = tuple[int, list[str]]  # The number that the user sees, and the cells.

HEADER_ROWS = 30  # How far down the header may be.


def header_rank(source: Source, cells: list[str]) -> tuple[bool, bool, bool, int]:
    """Order rows by how much they look like the header rather than a title above it."""
    text = bool(matching(cells, "text", source.text_column))
    label = bool(matching(cells, "label", source.label_column))
    filled = [i for i, cell in enumerate(cells) if cell.strip()]
    return text, label, len(filled) > 1, filled[-1] if text and filled else 0


def has_header(source: Source, rows: list[list[str]]) -> bool:
    """Whether a row names the text column. The last does not count: it could be a title."""
    return any(matching(cells, "text", source.text_column) for cells in rows[:-1])


def read_table(source: Source, blocks: Iterator[list[Row]]) -> Iterator[Batch]:
    """Yield a batch for each block of rows below the header."""
    top: list[Row] = []
    for block in blocks:
        top += [row for row in block if not _blank(row[1])]
        if len(top) >= HEADER_ROWS or has_header(source, [cells for _, cells in top]):
            break
    if not top:
        raise source.error("is empty")
    header = max(top[:HEADER_ROWS], key=lambda row: header_rank(source, row[1]))
    for block in chain([top[top.index(header) + 1 :]], blocks):
        yield _batch(source, header, block)


def _batch(source: Source, header: Row, rows: list[Row]) -> Batch:
    header_number, names = header
    text_at, label_at = find_columns(source, names, header_number)
    width, extra_at = len(names), find_extra(source, names, text_at)
    texts, labels, extras = [], [], []
    for number, cells in rows:
        if len(cells) != width:
            # In a workbook nothing can spill over, so such cells are notes in the margin.
            if source.format != "xlsx" and not _blank(cells[width:]):
                cause = f"{len(cells)} cells under a header of {width}"
                raise source.error(f"{cause}; put quotes around text with a separator", number)
            cells.extend([""] * (width - len(cells)))
        text = cells[text_at].strip()
        if not text and _blank(cells[:width]):
            continue
        if cells[-1] == names[-1] and _repeats_header(cells, names):
            continue
        texts.append(text)
        if extra_at is not None:
            extras.append(cells[extra_at].strip())
        if label_at is not None:
            if not (label := cells[label_at].strip()) and text:
                raise source.error(f"no label in column {names[label_at]!r}", number)
            labels.append(label)
    return Batch(texts, labels, (), extras)


def _blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    """Joined files repeat their header. In a table of one column, the word may be a text."""
    same = (name_key(cell) == name_key(name) for cell, name in zip(cells, names, strict=False))
    return len(names) > 1 and all(same)
