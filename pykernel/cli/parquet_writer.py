"""A table of results as Parquet, through pyarrow."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

from pykernel.cli.input.source import Columns
from pykernel.cli.writer_base import Rows, Writer
from pykernel.tables.cells import ABSENT, cell_text
from pykernel.tables.parquet import import_pyarrow

GROUP_ROWS = 50_000


class ParquetWriter(Writer):
    """A column has one type. Where the input does not say which, it waits for the last row."""

    def __init__(self, path: Path, file: IO[bytes], names: Sequence[str], columns: Columns) -> None:
        self._arrow = import_pyarrow(str(path))
        self._file = file
        self._names = names
        self._types = columns.types
        self._is_typed = columns.are_texts or bool(columns.types)
        self._waiting: list[Sequence[object]] = []
        self._writer: Any = None  # pyarrow's, which has no types

    def write(self, rows: Rows) -> None:
        self._waiting += rows
        has_answers = self._writer or any(row[-1] is not None for row in rows)  # to show their type
        if self._is_typed and has_answers and len(self._waiting) >= GROUP_ROWS:
            self._flush()

    def finish(self) -> None:
        self._flush()

    def close(self) -> None:
        if self._writer:
            self._writer.close()

    def _flush(self) -> None:
        columns = list(zip(*self._waiting, strict=True)) or [()] * len(self._names)
        arrays = [self._array(cells, kind) for cells, kind in zip_longest(columns, self._types)]
        table = self._arrow.Table.from_arrays(arrays, self._names)
        self._writer = self._writer or self._arrow.parquet.ParquetWriter(self._file, table.schema)
        self._writer.write_table(table)
        self._types = table.schema.types
        self._waiting = []

    def _array(self, cells: Sequence[object], kind: object) -> object:
        values = [None if cell is ABSENT else cell for cell in cells]
        types = set(map(type, values)) - {type(None)}
        if types == {date, datetime}:  # a workbook gives midnight as a date
            values = [datetime.fromisoformat(str(cell)) if cell else None for cell in values]
        is_uniform = len(types) < 2 or types in ({date, datetime}, {int, float})
        # JSON's objects need not fit one schema, so they stay JSON.
        lists = (cell for cell in values if isinstance(cell, list))
        is_nested = dict in types or any(
            isinstance(item, dict | list) for each in lists for item in each
        )
        if kind is not None or (is_uniform and not is_nested):
            try:
                return self._arrow.array(values, kind)
            except self._arrow.ArrowException, OverflowError, UnicodeError:
                pass
        texts = (None if cell is None else cell_text(cell) for cell in values)
        encoded = [text and text.encode("utf-8", "backslashreplace") for text in texts]
        return self._arrow.array(encoded, self._arrow.string())
