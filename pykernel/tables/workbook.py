"""Workbooks (xlsx, xls and ods), through python-calamine."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.tables.cells import Merged, name_key
from pykernel.tables.file import Block, Table, TableFile, listing

BLOCK_ROWS = 4096
BLOCK_BYTES = 1 << 20
LONGEST_CELL = 4 * MAX_TEXT_LENGTH  # in bytes of UTF-8
EXACT_INTEGERS = 1e15  # a spreadsheet keeps 15 digits


def read_sheets(file: TableFile) -> list[Table]:
    """The sheet that `file` names, or else the visible ones. Each is read when it is asked for."""
    with file.open() as stream, _reading(file):
        contents = BytesIO(stream.read())
        has_huge_cell = is_zipfile(contents) and _has_huge_cell(ZipFile(contents))
    if has_huge_cell:
        raise file.too_long("a cell")
    with _reading(file):
        contents.seek(0)
        book = CalamineWorkbook.from_filelike(contents)

    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    if file.sheet:
        names = [each.name for each in sheets if name_key(each.name) == name_key(file.sheet)]
        if not names:
            cause = f"no sheet {file.sheet!r} among {listing(book.sheet_names)}"
            raise file.error(f"{cause}; name one with --sheet")
    return [Table(file._replace(sheet=name), _blocks(file, book, name)) for name in names]


@contextmanager
def _reading(file: TableFile) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt, SystemExit, MemoryError:
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise file.error(f"not a readable workbook ({error})") from error


def _has_huge_cell(archive: ZipFile) -> bool:
    """Whether a string goes on past the limit. Out of memory, calamine would end the process."""
    for member in archive.infolist():
        if member.file_size <= LONGEST_CELL or not member.filename.endswith(".xml"):
            continue
        length = 0
        with archive.open(member) as xml:
            while block := xml.read(BLOCK_BYTES):
                ends_a_cell = any(tag in block for tag in (b"c>", b"si>", b"cell>"))
                length = 0 if ends_a_cell else length + len(block)
                if length > LONGEST_CELL:
                    return True
    return False


def _blocks(file: TableFile, book: CalamineWorkbook, name: str) -> Iterator[Block]:
    knows_merges = file.find_format() != "ods"
    with _reading(file):
        sheet = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
    if sheet.start is None:
        return
    # A cell that is merged downwards stands for each of its rows.
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if knows_merges else ():
        if 0 <= left - sheet.start[1] < sheet.width:
            merges.setdefault(top + 1, []).append((left - sheet.start[1], bottom + 1))
    running: list[tuple[int, int, object]] = []  # a column, its last row, and its value

    numbered = enumerate(sheet.iter_rows(empty_as_none=True, preserve_errors=True), 1)
    while part := list(islice(numbered, BLOCK_ROWS)):
        numbers = []
        rows = []
        for number, cells in part:
            row = [cell if type(cell) is str else _plain(cell) for cell in cells]
            if row.count(None) < len(row):
                running = [merge for merge in running if merge[1] >= number]
                for column, _, value in running:
                    row[column] = Merged(value) if isinstance(value, int | float) else value
                running += [(at, last, row[at]) for at, last in merges.get(number, ())]
                numbers.append(number)
                rows.append(row)
        yield Block(numbers, rows)


def _plain(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < EXACT_INTEGERS:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell
