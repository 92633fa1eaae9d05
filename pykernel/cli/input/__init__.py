"""Texts and labels, from a table, from lines or from a folder."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import UnsupportedOperation
from pathlib import Path

from pykernel.cli.input import folders, tables
from pykernel.cli.input.source import Batch, Source
from pykernel.tables import read_tables
from pykernel.tables.file import Lines


def read_batches(
    source: Source, progress: Callable[[str, int], None] | None = None
) -> Iterator[Batch]:
    """Yield the texts as they arrive. Only a table with no rows gives an empty batch."""
    count = 0
    for batch in _batches(source):
        yield batch
        count += len(batch.texts)
        if progress:
            progress("texts", count)
    if source.labelled and not count:
        raise source.error("holds no labelled texts")


def _batches(source: Source) -> Iterator[Batch]:
    if source.is_folder:
        return folders.read(source)
    found = read_tables(source.file, partial(tables.is_table, source))
    if not isinstance(found, Lines):
        return tables.read(source, found)
    if source.wants_columns:
        missing = "labels" if source.labelled else "columns"
        raise source.error(f"text lines have no {missing}; if this is a table, give its --format")
    # Blank lines are kept, so that the answers line up with the input.
    return (Batch(lines) for lines in found.blocks if lines)


def file_identities(source: Source) -> Iterator[os.stat_result]:
    """The status of every file that reading `source` opens."""
    if source.file.path is None:
        with suppress(UnsupportedOperation):
            yield os.fstat(sys.stdin.fileno())
    elif source.is_folder:
        yield from map(Path.stat, folders.documents(source))
    else:
        yield source.file.path.stat()
