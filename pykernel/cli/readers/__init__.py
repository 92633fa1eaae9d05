"""Texts and labels from files: one module a format, each with `read(source)`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from io import UnsupportedOperation
from itertools import compress
from pathlib import Path

from pykernel.cli.readers.source import COMPRESSIONS, Batch, Source

# Each format's module, imported when it is needed.
FORMATS = {
    "txt": "lines",
    "csv": "delimited",
    "tsv": "delimited",
    "jsonl": "json_lines",
    "xlsx": "workbook",
}
_OTHER_SUFFIXES = {"tab": "tsv", "json": "jsonl", "ndjson": "jsonl", "xlsm": "xlsx"}
_UNREADABLE_SUFFIXES = (
    "xls",
    "ods",
    "et",
    "numbers",
    "parquet",
    "doc",
    "docx",
    "pdf",
    "zip",
    "tar",
)


def read_batches(
    source: Source, progress: Callable[[str, int], None] | None = None
) -> Iterator[Batch]:
    """Yield the texts as they arrive, in batches that are never empty."""
    source = source._replace(format="folder" if source.is_folder else _file_format(source))
    _check_options(source)
    reader = import_module(f"{__name__}.{FORMATS.get(source.format or '', 'folders')}")
    count = skipped = 0
    for batch in reader.read(source):
        if source.labelled and not all(batch.texts):
            # Such as a row of totals, whose "label" would become a class.
            skipped += batch.texts.count("")
            batch = Batch(*(list(compress(column, batch.texts)) for column in batch))
        if batch.texts:
            yield batch
            count += len(batch.texts)
            if progress:
                progress("texts", count)
    if source.labelled and not count:
        raise source.error("holds no labelled texts")
    if skipped:
        source.warn(f"left out {skipped:,} of {count + skipped:,} examples for having no text")


def file_identities(source: Source) -> Iterator[os.stat_result]:
    """The status of every file that reading `source` opens."""
    if source.path is None:
        with suppress(UnsupportedOperation):
            yield os.fstat(sys.stdin.fileno())
    elif source.is_folder:
        from pykernel.cli.readers.folders import documents

        yield from map(Path.stat, documents(source))
    else:
        yield source.path.stat()


def _file_format(source: Source) -> str:
    path = source.path
    if path:
        path.stat()  # That a file is missing matters more than what its name suggests.
    if source.format or not path:
        return source.format or "txt"
    if path.suffix.lower() in COMPRESSIONS:
        path = path.with_suffix("")
    suffix = path.suffix.lower().removeprefix(".")
    if suffix in _UNREADABLE_SUFFIXES:
        raise source.error(f"cannot read .{suffix} files; the formats are {', '.join(FORMATS)}")
    return suffix if suffix in FORMATS else _OTHER_SUFFIXES.get(suffix, "txt")


def _check_options(source: Source) -> None:
    names_columns = source.text_column or source.label_column
    if source.format == "txt" and (source.labelled or names_columns):
        missing = "columns" if names_columns else "labels"
        raise source.error(f"text lines have no {missing}; if this is a table, give its --format")
    if source.format == "folder" and names_columns:
        raise source.error("a folder has no columns")
    if source.sheet and source.format != "xlsx":
        raise source.error("only a workbook has a --sheet")
