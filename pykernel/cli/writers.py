"""Rows of results as CSV, TSV or JSON Lines."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pykernel._spreadsheet import inert
from pykernel.cli.readers.source import COMPRESSIONS

Rows = Iterable[Sequence[object]]
Renderer = Callable[[Rows], str]


def table_format(path: Path | None, columns: Sequence[str]) -> tuple[str, Renderer] | None:
    """The heading and the renderer that the suffix of `path` asks for; None for plain text."""
    suffix = path.suffix.lower() if path else ""
    if suffix in (".csv", ".tsv"):
        delimiter = "," if suffix == ".csv" else "\t"
        # Without the byte-order mark, Excel shows Chinese as mojibake.
        heading = "\ufeff" + _delimited([columns], delimiter)
        return heading, lambda rows: _delimited(rows, delimiter)
    if suffix in (".jsonl", ".ndjson"):
        return "", lambda rows: _json_lines(rows, columns)
    if suffix in (".xlsx", ".xls", ".json", *COMPRESSIONS):
        raise ValueError(f"{path}: cannot write {suffix} files; use .csv, .tsv, .jsonl or .txt")
    return None


def _delimited(rows: Rows, delimiter: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(
        [inert(" ".join(cell) if isinstance(cell, list) else str(cell)) for cell in row]
        for row in rows
    )
    return buffer.getvalue()


def _json_lines(rows: Rows, columns: Sequence[str]) -> str:
    import json

    encode = json.JSONEncoder(ensure_ascii=False).encode
    return "".join([encode(dict(zip(columns, row, strict=True))) + "\n" for row in rows])
