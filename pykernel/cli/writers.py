"""Tables of results, as CSV, TSV, JSON Lines, xlsx or Parquet. Text stays text in each."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from json.encoder import JSONEncoder, encode_basestring
from pathlib import Path
from typing import IO, cast

from pykernel._spreadsheet import inert
from pykernel.cli.input.source import Columns
from pykernel.cli.output import open_output, write_text
from pykernel.cli.writer_base import Rows, Writer
from pykernel.tables.cells import ABSENT, cell_text, name_key
from pykernel.tables.file import COMPRESSIONS

SUFFIXES = ".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx", ".parquet"

_may_hold_formula = re.compile(r'\0[\s"]*[-+=@]').search  # in cells that NULs part


class ColumnsChanged(ValueError):
    """A JSON object had a key that came too late for the header."""


def is_table(path: Path | None) -> bool:
    """Whether its suffix asks for a table, and not for plain lines."""
    suffix = path.suffix.lower() if path else ""
    if suffix in (".xls", ".ods", ".json", *COMPRESSIONS):
        choices = ".xlsx, .csv, .tsv, .jsonl, .parquet or .txt"
        raise ValueError(f"{path}: cannot write {suffix} files; use {choices}")
    return suffix in SUFFIXES


def holds_lists(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson", ".parquet")


@contextmanager
def open_table(path: Path) -> Iterator[Callable[[Columns, Rows], None]]:
    """Yields `write(columns, rows)`. The file appears only if the block finishes."""
    from tempfile import TemporaryDirectory

    writer: Writer | None = None
    header: Columns | None = None

    def write(columns: Columns, rows: Rows) -> None:
        nonlocal writer, header
        if writer is None or (columns != header and isinstance(writer, JsonLinesWriter)):
            writer = _new_writer(path, file, columns, scratch)
            header = columns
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


# These two work a column at a time, which lets most cells be settled by one look at them all.
# Row by row, the csv and json modules would take longer than the classifier does.


class DelimitedWriter(Writer):
    def __init__(self, file: IO[bytes], names: Sequence[str], delimiter: str) -> None:
        self._file = file
        self._delimiter = delimiter
        write_text(file, "\ufeff")  # without the byte-order mark, Excel shows Chinese as mojibake
        self.write([names])

    def write(self, rows: Rows) -> None:
        columns = map(self._fields, zip(*rows, strict=True))
        lines = map(self._delimiter.join, zip(*columns, strict=True))
        write_text(self._file, "\r\n".join([*lines, ""]))

    def _fields(self, cells: Sequence[object]) -> Sequence[str]:
        types = set(map(type, cells))
        if _are_plain_numbers(cells, types):
            return list(map(repr, cells))
        texts = cast("Sequence[str]", cells) if types == {str} else list(map(cell_text, cells))
        whole = "\0" + "\0".join(texts)
        if _may_hold_formula(whole):
            texts = [text if text[:1].isalnum() else inert(text) for text in texts]
        mark = self._delimiter
        if not (mark in whole or '"' in whole or "\n" in whole or "\r" in whole):
            return texts
        return [
            '"' + text.replace('"', '""') + '"'
            if mark in text or '"' in text or "\n" in text or "\r" in text
            else text
            for text in texts
        ]


class JsonLinesWriter(Writer):
    def __init__(self, file: IO[bytes], names: Sequence[str]) -> None:
        self._file = file
        self._encode = JSONEncoder(ensure_ascii=False, default=_as_json).encode
        self._keys = [f"{self._encode(name)}: " for name in names]

    def write(self, rows: Rows) -> None:
        columns = map(self._members, self._keys, zip(*rows, strict=True), strict=False)
        lines = ["{" + ", ".join(filter(None, row)) + "}\n" for row in zip(*columns, strict=True)]
        write_text(self._file, "".join(lines))

    def _members(self, key: str, cells: Sequence[object]) -> list[str]:
        types = set(map(type, cells))
        if types == {str}:
            texts = cast("Sequence[str]", cells)
            return [key + value for value in map(encode_basestring, texts)]
        if _are_plain_numbers(cells, types):
            return [key + value for value in map(repr, cells)]
        values = (cell if cell == cell else None for cell in cells)  # JSON has no NaN
        return ["" if value is ABSENT else key + self._encode(value) for value in values]


def _are_plain_numbers(cells: Sequence[object], types: set[type]) -> bool:
    if types == {float}:
        return math.isfinite(sum(cast("Sequence[float]", cells)))
    return types == {int}


def _as_json(cell: object) -> str:
    return str(cell.isoformat() if hasattr(cell, "isoformat") else cell)
