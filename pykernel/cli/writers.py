"""Tables of results, as CSV, TSV, JSON Lines, xlsx or Parquet. Text stays text in each."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pykernel._spreadsheet import inert
from pykernel.cli.input.source import Columns
from pykernel.cli.output import open_output, write_text
from pykernel.tables.cells import ABSENT, cell_text, name_key
from pykernel.tables.file import COMPRESSIONS

Rows = Sequence[Sequence[object]]
SUFFIXES = ".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx", ".parquet"


class Writer:
    def write(self, rows: Rows) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Completes the file."""

    def close(self) -> None:
        """Frees what it holds, whether or not the file is complete."""


class ColumnsChanged(ValueError):
    """A JSON object had a key that came too late for the header."""


def is_table(path: Path | None) -> bool:
    """Whether its suffix asks for a table, and not for plain lines."""
    suffix = path.suffix.lower() if path else ""
    if suffix in (".xls", ".ods", ".json", *COMPRESSIONS):
        choices = ".xlsx, .csv, .tsv, .jsonl, .parquet or .txt"
        raise ValueError(f"{path}: cannot write {suffix} files; use {choices}")
    return suffix in SUFFIXES


@contextmanager
def open_table(path: Path) -> Iterator[Callable[[Columns, Rows], None]]:
    """Yields `write(columns, rows)`. The file appears only if the block finishes."""
    from tempfile import TemporaryDirectory

    writer: Writer | None = None
    header: Columns | None = None

    def write(columns: Columns, rows: Rows) -> None:
        nonlocal writer, header
        if writer is None or (columns != header and isinstance(writer, JsonLinesWriter)):
            writer, header = _new_writer(path, file, columns, scratch), columns
        elif columns != header:
            raise ColumnsChanged(f"{path}: the input's keys change on the way; write .jsonl")
        writer.write(rows)

    with open_output(path) as file, TemporaryDirectory(prefix="pykernel-") as scratch:
        try:
            yield write
            if writer:
                writer.finish()
        finally:
            if writer:
                writer.close()


def with_own(columns: Columns, own: Sequence[str]) -> Columns:
    """The input's columns and then a command's own, which take no name that is in use."""
    taken = set(map(name_key, columns.names))
    names = list(columns.names)
    for name in own:
        while name in taken:
            name = f"predicted_{name}"
        names.append(name)
    return columns._replace(names=tuple(names))


def distinct_names(names: Sequence[str]) -> list[str]:
    """For the formats that go by name: a blank or repeated one gets its column's number."""
    found: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        unique = name
        while not unique or unique in found or (unique != name and unique in names):
            unique = f"{unique}_{number}" if unique else str(number)
        found[unique] = None
    return list(found)


def _new_writer(path: Path, file: IO[bytes], columns: Columns, scratch: str) -> Writer:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        from pykernel.cli.workbook_writer import WorkbookWriter

        return WorkbookWriter(path, file, columns.names, scratch)
    if suffix == ".parquet":
        from pykernel.cli.parquet_writer import ParquetWriter

        return ParquetWriter(path, file, distinct_names(columns.names), columns)
    if suffix in (".csv", ".tsv"):
        return DelimitedWriter(file, columns.names, "," if suffix == ".csv" else "\t")
    return JsonLinesWriter(file, distinct_names(columns.names))


class Words(list[str]):
    """A list where the format has lists, and else the words with spaces between them."""


def flat_text(cell: object) -> str:
    return " ".join(cell) if isinstance(cell, Words) else cell_text(cell)


class DelimitedWriter(Writer):
    def __init__(self, file: IO[bytes], names: Sequence[str], delimiter: str) -> None:
        self._file = file
        self._delimiter = delimiter
        write_text(file, "\ufeff")  # without the byte-order mark, Excel shows Chinese as mojibake
        self.write([names])

    def write(self, rows: Rows) -> None:
        text = io.StringIO()
        columns = map(_delimited_column, zip(*rows, strict=True))
        csv.writer(text, delimiter=self._delimiter).writerows(zip(*columns, strict=True))
        write_text(self._file, text.getvalue())


def _delimited_column(cells: Sequence[object]) -> Sequence[object]:
    if set(map(type, cells)) <= {int, float, type(None)}:
        return [cell if cell == cell else None for cell in cells]
    texts = [cell if type(cell) is str else flat_text(cell) for cell in cells]
    return [text if text[:1].isalnum() else inert(text) for text in texts]


class JsonLinesWriter(Writer):
    def __init__(self, file: IO[bytes], names: Sequence[str]) -> None:
        import json

        self._file = file
        self._names = names
        self._encode = json.JSONEncoder(ensure_ascii=False, default=_as_json).encode

    def write(self, rows: Rows) -> None:
        pairs = (zip(self._names, row, strict=True) for row in rows)
        records = (
            {name: cell if cell == cell else None for name, cell in each if cell is not ABSENT}
            for each in pairs
        )
        write_text(self._file, "".join([self._encode(record) + "\n" for record in records]))


def _as_json(cell: object) -> str:
    return str(cell.isoformat() if hasattr(cell, "isoformat") else cell)
