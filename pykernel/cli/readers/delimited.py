"""CSV and TSV, with whichever separator the header uses."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.cli.readers.decoding import line_blocks
from pykernel.cli.readers.source import Batch, Source
from pykernel.cli.readers.tables import HEADER_ROWS, Row, has_header, header_rank, read_table

SEPARATORS = ",;\t|"
_BLOCK_ROWS = 4096


def read(source: Source) -> Iterator[Batch]:
    csv.field_size_limit(MAX_TEXT_LENGTH)  # A field may be a whole document.
    blocks = line_blocks(source)
    top: list[str] = []
    for block in blocks:
        top += block
        splits = {separator: _split_top(top, separator) for separator in SEPARATORS}
        if len(splits[","]) == HEADER_ROWS or any(has_header(source, s) for s in splits.values()):
            break
    if not top:
        raise source.error("is empty")
    # The format's own separator comes first, and so wins a tie.
    separator = max(
        ("\t" if source.format == "tsv" else ",") + SEPARATORS,
        key=lambda one: max((header_rank(source, cells) for cells in splits[one]), default=()),
    )
    return read_table(source, _rows(source, chain([top], blocks), separator))


def _split_top(lines: list[str], separator: str) -> list[list[str]]:
    """The first lines as cells, each line on its own, since the separator may be wrong."""
    top = islice(filter(str.strip, lines), HEADER_ROWS)
    return [
        next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
        for line in top
    ]


def _rows(source: Source, blocks: Iterator[list[str]], separator: str) -> Iterator[list[Row]]:
    """Parse records, handing them on before waiting for more input. Rows are line numbers."""
    block: list[str] = []
    arrived = 0

    def lines() -> Iterator[str]:
        nonlocal block, arrived
        for block in blocks:
            arrived += len(block)
            yield from [line + "\n" for line in block]

    # Strict, or one stray quote would swallow the rows after it.
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    while True:
        number = reader.line_num + 1
        try:
            rows.append((number, next(reader)))
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise source.too_long("a cell, or a quotation that never ends,", number) from error
            if separator != "\t" or reader.line_num != number:
                cause = 'a quoted cell does not end properly; write a " inside one as ""'
                raise source.error(cause, number) from error
            # Many programs write TSV unquoted, so a text may simply begin with a quotation.
            rows.append((number, block[number - arrived - 1].split("\t")))
        if reader.line_num == arrived or len(rows) == _BLOCK_ROWS:
            yield rows
            rows = []
