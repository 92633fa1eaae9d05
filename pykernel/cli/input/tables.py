"""A table's texts and labels, each with its whole row."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, compress, zip_longest
from typing import NamedTuple, cast

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.cli.input import columns
from pykernel.cli.input.columns import Column
from pykernel.cli.input.source import Batch, Columns, Source
from pykernel.cli.labels import join_labels
from pykernel.tables.cells import ABSENT, Merged, cell_text, name_key
from pykernel.tables.delimited import usual_width
from pykernel.tables.file import TOP_ROWS, Block, Table, listing
from pykernel.tables.header import Header, find_header, first_full_row
from pykernel.tables.rows import TextRow, columns_of, text_rows

DWARFING = 5  # times the rows: beside such a sheet, one with a text column may be only notes


class Opened(NamedTuple):
    """A table whose first rows have been looked at."""

    table: Table
    top: list[TextRow]
    header: Header

    @property
    def names(self) -> list[str]:
        if self.table.names is not None:
            return self.table.names
        if self.header.place is None:
            width = usual_width([row.cells for row in self.top])
            return [str(number) for number in range(1, width + 1)]
        return self.top[self.header.place].cells

    @property
    def header_number(self) -> int:
        return 0 if self.header.place is None else self.top[self.header.place].number

    def columns(self) -> list[Column]:
        below = columns_of([row for row in self.top if row.number > self.header_number])
        pairs = zip_longest(self.names, below[: len(self.names)])
        return [Column(name, sample or []) for name, sample in pairs]


def is_table(source: Source, separator: str, lines: list[list[str]]) -> bool:
    """Whether a file's first lines, as this separator splits them, are rows of cells."""
    top = text_rows(range(len(lines)), lines)
    header = find_header(top, partial(columns.is_known_name, source)) if top else Header(None)
    if source.file.find_format() != "txt" or source.wants_columns:
        return header.place is None or len(top[header.place].cells) > 1
    if source.file.format == "txt":
        return False
    found = [Column("", cells) for cells in columns_of(top[(header.place or 0) + 1 :])]
    names = [] if header.place is None else top[header.place].cells
    if names and columns.has_text_name(source, names):
        if separator == "\t":
            return len(names) > 1
        # Prose has commas too.
        n_known = sum(columns.is_known_name(source, name) for name in names)
        return len(names) > 1 and (n_known > 1 or any(each.is_numeric for each in found))
    if source.keeps_tabs or separator != "\t" or len({*map(len, lines)}) > 1:
        return False
    return len(found) > 1 and sum(not (each.is_numeric or each.has_tags) for each in found) == 1


def read(source: Source, tables: list[Table]) -> Iterator[Batch]:
    sheets = [_open(source, table) for table in tables]
    if sheets and sheets[0].table.names == []:  # JSON with no object
        return
    opened = _choose_sheet(source, sheets)
    table = opened.table
    source = source._replace(file=table.file if len(tables) > 1 else source.file)
    if not opened.header.is_sure:
        cause = f"this row, {listing(opened.names)}, could be the header or data"
        raise source.error(f"{cause}; give --header or --no-header", opened.header_number)
    try:
        text_at = columns.find_text(source, opened.columns())
        are_named = not all(name.isdecimal() for name in opened.names if name)
        label_at = None
        if source.labelled:
            label_at = columns.find_label(source, opened.columns(), text_at, are_named=are_named)
    except ValueError as error:
        raise source.error(str(error), opened.header_number or None) from None

    names = opened.names
    count = 0
    skipped = 0
    for block in table.blocks:
        block = _data_rows(source, opened, names, block)
        batch = _batch(source, table, names, block, text_at, label_at)
        skipped += len(block.rows) - len(batch.texts)
        count += len(batch.texts)
        if batch.texts:
            yield batch
    if not count:
        yield _batch(source, table, names, Block([], []), text_at, label_at)
    if skipped:
        source.warn(f"left out {skipped:,} of {count + skipped:,} examples for having no text")


def _open(source: Source, table: Table) -> Opened:
    seen: list[Block] = []
    top: list[TextRow] = []
    # A pipe may be slow, and each of its rows is to be answered when it comes.
    may_have_header = table.names is None and source.has_header is not False
    least = TOP_ROWS if table.file.path else 1 + may_have_header
    for block in table.blocks:
        seen.append(block)
        top += text_rows(block.numbers[: 10 * TOP_ROWS], block.rows[: 10 * TOP_ROWS])
        if len(top) >= least:
            break
    del top[TOP_ROWS:]

    header = Header(None)
    if top and may_have_header:
        header = find_header(top, partial(columns.is_known_name, source))
        if source.has_header:
            header = Header(first_full_row(top) if header.place is None else header.place)
    return Opened(table._replace(blocks=chain(seen, table.blocks)), top, header)


def _choose_sheet(source: Source, sheets: list[Opened]) -> Opened:
    filled = [sheet for sheet in sheets if sheet.top or sheet.table.names]
    if not filled:
        raise source.error("is empty")
    found = filled
    if len(filled) > 1:
        found = [sheet for sheet in filled if len(sheet.top) > 1] or filled
        named = [sheet for sheet in found if columns.has_text_name(source, sheet.names)]
        # A few lines of notes may have a column 内容, beside the sheet that holds the data.
        longest = max((len(sheet.top) for sheet in named), default=0)
        found = [sheet for sheet in found if sheet in named or len(sheet.top) > DWARFING * longest]
    if len(found) > 1:
        titles = listing([str(sheet.table.file.sheet) for sheet in found])
        raise source.error(
            f"the texts could be on any of the sheets {titles}; name one with --sheet"
        )
    return found[0]


def _data_rows(source: Source, opened: Opened, names: list[str], block: Block) -> Block:
    """Without titles, headers and blank rows, and all as wide as the header."""
    width = len(names)
    is_text = bool(opened.table.separator)
    has_header = opened.header.place is not None and width > 1  # alone, the word may be a text
    header_number = opened.header_number
    if set(map(len, block.rows)) == {width} and block.numbers[0] > header_number:
        lasts: Sequence[object]
        if is_text:
            lasts = [row[-1].strip() for row in cast("Sequence[Sequence[str]]", block.rows)]
        else:
            lasts = [row[-1] for row in block.rows]
        if names[-1] not in lasts and "" not in lasts:  # so none is a header, and none blank
            return block

    numbers = []
    rows = []
    for number, row in zip(block.numbers, block.rows, strict=True):
        if number <= header_number:
            continue
        if is_text and not row:
            continue
        if is_text and width != 1 and not any(map(str.strip, cast("Sequence[str]", row))):
            continue
        if len(row) != width:
            if any(cell_text(cell).strip() for cell in row[width:]):
                cause = f"{len(row)} cells in a table of {width} columns"
                raise source.error(f"{cause}; put quotes around text with a separator", number)
            padding = ["" if is_text else ABSENT] * (width - len(row))
            row = [*row[:width], *padding]
        if has_header and cell_text(row[-1]).strip() == names[-1] and _repeats_header(row, names):
            continue
        numbers.append(number)
        rows.append(row)
    return Block(numbers, rows)


def _repeats_header(row: Sequence[object], names: list[str]) -> bool:
    """Files that were joined repeat their header."""
    pairs = zip(row, names, strict=True)
    return all(name_key(cell_text(cell)) == name_key(name) for cell, name in pairs)


def _batch(
    source: Source, table: Table, names: list[str], block: Block, text_at: int, label_at: int | None
) -> Batch:
    texts = _column(source, names, block, text_at)
    if label_at is not None and not all(texts):
        # Such as a row of totals, whose "label" would become a class.
        block = Block(list(compress(block.numbers, texts)), list(compress(block.rows, texts)))
        texts = list(filter(None, texts))
    labels = [] if label_at is None else _column(source, names, block, label_at, lists=True)
    if label_at is not None and "" in labels:
        raise source.error(
            f"no label in column {names[label_at]!r}", block.numbers[labels.index("")]
        )
    extra_at = columns.find_extra(source, names, text_at)
    if source.extra_column and extra_at is None:
        raise source.error(f"no column {source.extra_column!r} among {listing(names)}")
    extras = [] if extra_at is None else [cell_text(row[extra_at]).strip() for row in block.rows]
    described = Columns(tuple(names), table.types, are_texts=bool(table.separator))
    rows = block.rows
    if table.file.sheet and Merged in set(map(type, chain.from_iterable(rows))):
        rows = [[None if type(cell) is Merged else cell for cell in row] for row in rows]
    return Batch(texts, described, rows, block.numbers, labels, extras)


def _column(
    source: Source, names: list[str], block: Block, at: int, *, lists: bool = False
) -> list[str]:
    """If `lists`, a cell may hold a list of labels."""
    cells = [row[at] for row in block.rows]
    if not set(map(type, cells)) <= {str}:
        if lists:
            cells = [join_labels(cell) if isinstance(cell, list) else cell for cell in cells]
        for number, cell in zip(block.numbers, cells, strict=True):
            if cell is ABSENT:
                raise source.error(f"no {names[at]!r} among its keys", number)
            if isinstance(cell, list | dict):
                raise source.error(
                    f"{names[at]!r} holds a list or an object, not one value", number
                )
        cells = [cell_text(cell) for cell in cells]
    texts = [cell.strip() for cell in cast("list[str]", cells)]
    longest = max(texts, key=len, default="")
    if len(longest) > MAX_TEXT_LENGTH:
        raise source.file.too_long("a cell", block.numbers[texts.index(longest)])
    return texts
