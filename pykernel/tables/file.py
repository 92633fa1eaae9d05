"""What the reader is given, and what it gives back."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

from pykernel._core import MAX_TEXT_LENGTH

WORKBOOKS = "xlsx", "xls", "ods"
FORMATS = "txt", "csv", "tsv", "fasttext", "jsonl", "json", "parquet", *WORKBOOKS
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
TOP_ROWS = 60  # that show a table's shape

_OTHER_SUFFIXES = {"tab": "tsv", "ndjson": "jsonl", "xlsm": "xlsx", "xlsb": "xlsx"}
_UNREADABLE_SUFFIXES = "et", "numbers", "doc", "docx", "pdf", "zip", "tar"


class TableFile(NamedTuple):
    """A file or, with no path, standard input; and what the user has said of it."""

    path: Path | None
    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    encoding_option: str = "its encoding"  # what a message asks the user to give

    @property
    def name(self) -> str:
        return str(self.path or "standard input")

    def find_format(self) -> str:
        """One of FORMATS: as given, or else by the suffix."""
        path = self.path
        if path:
            path.stat()  # that a file is missing matters more than what its name suggests
        if self.format or not path:
            return self.format or "txt"
        if path.suffix.lower() in COMPRESSIONS:
            path = path.with_suffix("")
        suffix = path.suffix.lower().removeprefix(".")
        if suffix in _UNREADABLE_SUFFIXES:
            raise self.error(f"cannot read .{suffix} files; the formats are {', '.join(FORMATS)}")
        return suffix if suffix in FORMATS else _OTHER_SUFFIXES.get(suffix, "txt")

    def open(self) -> AbstractContextManager[BufferedIOBase]:
        """The bytes, unpacked if the suffix names a compression."""
        if self.path is None:
            return nullcontext(cast(BufferedIOBase, sys.stdin.buffer))
        module = COMPRESSIONS.get(self.path.suffix.lower())
        if module:
            return cast(BufferedIOBase, __import__(module).open(self.path))
        return self.path.open("rb")

    def error(self, cause: str, row: int | None = None) -> ValueError:
        sheet = f", sheet {self.sheet!r}" if self.sheet and row else ""
        place = f", row {row}" if row else ""
        return ValueError(f"{self.name}{sheet}{place}: {cause}")

    def too_long(self, what: str, row: int | None = None) -> ValueError:
        return self.error(f"{what} is longer than the limit of {MAX_TEXT_LENGTH:,} characters", row)


class Block(NamedTuple):
    """The rows that have arrived. Those of a text file may differ in length."""

    numbers: Sequence[int]  # as the user sees them: a file's lines, or a sheet's rows
    rows: Sequence[Sequence[object]]


class Table(NamedTuple):
    file: TableFile  # with its sheet
    blocks: Iterator[Block]
    # If the format names the columns itself; else any header is among the rows. JSON's may grow.
    names: list[str] | None = None
    separator: str = ""  # if it has one, every cell is a str
    types: Sequence[object] = ()  # Parquet's, of each column


class Lines(NamedTuple):
    blocks: Iterator[list[str]]


def listing(names: Collection[str], limit: int = 20) -> str:
    """Names for a one-line message."""
    shown = [repr(name if len(name) <= 30 else name[:30] + "…") for name in islice(names, limit)]
    return ", ".join(shown) + (", …" if len(names) > limit else "")
