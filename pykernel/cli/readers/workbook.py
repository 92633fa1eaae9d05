"""Excel workbooks: the one sheet that has a text column."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.cli.readers.cells import cell_text
from pykernel.cli.readers.columns import name_key
from pykernel.cli.readers.source import Batch, Source, listing
from pykernel.cli.readers.tables import HEADER_ROWS, Row, has_header, read_table

_BLOCK_ROWS = 1024
_BLOCK_BYTES = 1 << 20
_LONGEST_CELL = 4 * MAX_TEXT_LENGTH  # in bytes of UTF-8


def read(source: Source) -> Iterator[Batch]:
    with source.open() as stream, _reading(source):
        contents = BytesIO(stream.read())
        is_too_long = _has_huge_cell(ZipFile(contents))
    if is_too_long:
        raise source.too_long("a cell")
    with _reading(source):
        book = load_workbook(contents, read_only=True, data_only=True)
    return read_table(source, _blocks(source, _choose_sheet(source, book.worksheets)))


def _has_huge_cell(archive: ZipFile) -> bool:
    """Whether a string goes on past the limit. openpyxl would hold it whole, several times over."""
    for member in archive.infolist():
        if member.file_size <= _LONGEST_CELL or not member.filename.endswith(".xml"):
            continue
        length = 0
        with archive.open(member) as xml:
            while block := xml.read(_BLOCK_BYTES):
                ends_a_cell = b"si>" in block or b"c>" in block
                length = 0 if ends_a_cell else length + len(block)
                if length > _LONGEST_CELL:
                    return True
    return False


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which go unread.
            yield
    except Exception as error:  # A damaged file fails in zipfile, the XML parser or openpyxl.
        raise source.error(f"not a readable xlsx workbook ({error})") from error


def _choose_sheet(source: Source, sheets: Sequence[Any]) -> Any:
    if source.sheet:
        found = [sheet for sheet in sheets if name_key(sheet.title) == name_key(source.sheet)]
    else:
        tops = {
            sheet: [cells for _, cells in next(_blocks(source, sheet), [])[:HEADER_ROWS]]
            for sheet in sheets
            if sheet.sheet_state == "visible"
        }
        filled = [sheet for sheet, top in tops.items() if top]
        if not filled:
            raise source.error("is empty")
        found = [sheet for sheet in filled if has_header(source, tops[sheet])] or filled
    if len(found) == 1:
        return found[0]
    titles = listing([sheet.title for sheet in found or sheets])
    cause = (
        "the texts could be on any of the sheets" if found else f"no sheet {source.sheet!r} among"
    )
    raise source.error(f"{cause} {titles}; name one with --sheet")


def _blocks(source: Source, sheet: Any) -> Iterator[list[Row]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    rows = (
        (number, [unescape(cell_text(value)) for value in values])
        for number, values in enumerate(sheet.values, 1)
        if any(value is not None for value in values)
    )
    while True:
        with _reading(source):
            block = list(islice(rows, _BLOCK_ROWS))
        if not block:
            return
        for number, cells in block:
            if max(map(len, cells)) > MAX_TEXT_LENGTH:
                raise source.too_long("a cell", number)
        yield block
