"""What a command is to read, and the batches of texts that it gets."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from pykernel.tables.file import TableFile


class Columns(NamedTuple):
    """Those of the input, which a table of answers repeats."""

    names: tuple[str, ...]
    types: Sequence[object] = ()  # Parquet's
    are_texts: bool = True  # whether every cell is a str


class Batch(NamedTuple):
    texts: list[str]
    columns: Columns = Columns(("text",))
    cells: Sequence[Sequence[object]] | None = None  # each text's row, unless it is only the text
    numbers: Sequence[int] = ()  # of those rows, as the user sees them
    labels: Sequence[str] = ()
    extras: Sequence[str] = ()  # if the source names an extra column, and has it
    files: Sequence[str] = ()  # for a folder

    def rows(self) -> Sequence[Sequence[object]]:
        return list(zip(self.files or self.texts)) if self.cells is None else self.cells


class Source(NamedTuple):
    """A file, a folder or standard input, and what its columns mean."""

    file: TableFile
    labelled: bool = False
    has_header: bool | None = None  # by default the table's shape says
    text_column: str | None = None
    label_column: str | None = None
    extra: str | None = None  # such as "title": a column to read too, if it is there
    extra_column: str | None = None  # its name or number, if the user gave one; then it must be
    keeps_tabs: bool = False  # in a .txt file with no header, as the white space between words

    @property
    def is_folder(self) -> bool:
        return self.file.path is not None and self.file.path.is_dir()

    @property
    def wants_columns(self) -> bool:
        named = self.text_column or self.label_column
        return bool(self.labelled or named or self.has_header is not None)

    def error(self, cause: str, row: int | None = None) -> ValueError:
        return self.file.error(cause, row)

    def warn(self, cause: str) -> None:
        print(f"pykernel: warning: {self.file.name}: {cause}", file=sys.stderr)
