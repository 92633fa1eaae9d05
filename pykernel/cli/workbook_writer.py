"""A table of results as xlsx, through XlsxWriter."""

import math
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import IO

import xlsxwriter

from pykernel.cli.writer_base import Rows, Writer
from pykernel.tables.cells import cell_text

# Excel's limits
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_TEXT = 32_767
MOST_DIGITS = 15
FIRST_YEAR = 1900

SHOWN_IN_FULL = 1e11  # Excel would show a larger number as 1.23E+11
DATE_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


class WorkbookWriter(Writer):
    def __init__(self, path: Path, file: IO[bytes], names: Sequence[str], scratch: str) -> None:
        if len(names) > MOST_COLUMNS:
            raise ValueError(f"{path}: a sheet holds {MOST_COLUMNS:,} columns; write .csv")
        self._path = path
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        self._book = xlsxwriter.Workbook(file, options)
        self._sheet = self._book.add_worksheet()
        self._whole_number = self._book.add_format({"num_format": "0"})
        self._date_formats = {
            kind: self._book.add_format({"num_format": form}) for kind, form in DATE_FORMATS.items()
        }
        self._sheet.set_column(0, len(names) - 1, 20)  # a date in a narrow column shows as ####
        self._sheet.freeze_panes(1, 0)
        self._row = 0
        self.write([names])

    def write(self, rows: Rows) -> None:
        if self._row + len(rows) > MOST_ROWS:
            raise ValueError(f"{self._path}: a sheet holds {MOST_ROWS:,} rows; write .csv")
        write_number = self._sheet.write_number
        for row in rows:
            for column, cell in enumerate(row):
                if type(cell) is str:
                    self._write_text(column, cell)
                elif (type(cell) is float or type(cell) is int) and abs(cell) < SHOWN_IN_FULL:
                    write_number(self._row, column, cell)
                elif cell is not None:
                    self._write_value(column, cell)
            self._row += 1

    def finish(self) -> None:
        try:
            self._book.close()
        except xlsxwriter.exceptions.XlsxFileError as error:
            raise ValueError(f"{self._path}: cannot be written ({error})") from error

    def close(self) -> None:
        self._sheet.row_data_fh.close()

    def _write_value(self, column: int, cell: object) -> None:
        if isinstance(cell, tuple(DATE_FORMATS)) and _is_excel_date(cell):
            form = self._date_formats.get(type(cell), self._date_formats[datetime])
            self._sheet.write_datetime(self._row, column, cell, form)
        elif isinstance(cell, bool):
            self._sheet.write_boolean(self._row, column, cell)
        elif isinstance(cell, int | float | Decimal) and _is_exact(cell):
            form = self._whole_number if isinstance(cell, int) else None
            self._sheet.write_number(self._row, column, cell, form)
        else:
            self._write_text(column, cell_text(cell))

    def _write_text(self, column: int, text: str) -> None:
        if len(text) > LONGEST_TEXT:
            cause = f"row {self._row + 1} has a text of {len(text):,} characters"
            raise ValueError(
                f"{self._path}: {cause}, and a cell holds {LONGEST_TEXT:,}; write .csv"
            )
        if not text.isprintable():  # JSON can hold a lone surrogate, which XML cannot
            text = text.encode("utf-8", "backslashreplace").decode()
        if text.startswith("<r>"):  # whole, XlsxWriter would take it for its own markup
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self._row, column, text)


def _is_exact(number: float | Decimal) -> bool:
    """Whether Excel would keep its digits."""
    if isinstance(number, float):
        return math.isfinite(number)
    return len(Decimal(number).as_tuple().digits) <= MOST_DIGITS


def _is_excel_date(cell: object) -> bool:
    """Excel has no time zones, and no early dates."""
    return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", FIRST_YEAR) >= FIRST_YEAR
