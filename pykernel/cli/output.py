"""Where results go: whole or not at all, and never over an input."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pykernel._files import replacing, require_writable
from pykernel.cli.input import file_identities
from pykernel.cli.input.source import Source

SPOOL_BYTES = 64 << 20


def check_destination(path: Path | None, source: Source | None, *models: Path | None) -> None:
    """Refuse, before any work is done, a path that cannot or must not be replaced."""
    if path is None:
        return
    if not path.parent.is_dir():
        raise ValueError(f"{path}: the folder {path.parent} does not exist")
    if path.is_dir():
        raise ValueError(f"{path}: is a folder; name a file to write to")
    require_writable(path)
    if not path.is_file():
        return
    existing = path.stat()
    if source and any(os.path.samestat(existing, read) for read in file_identities(source)):
        raise ValueError(f"{path}: is the input; choose another path to write to")
    if any(model and path.samefile(model) for model in models):
        raise ValueError(
            f"{path}: is the model, a dictionary or a lexicon; choose another path to write to"
        )


@contextmanager
def open_output(path: Path | None, *, streaming: bool = False) -> Iterator[IO[bytes]]:
    """Open `path` or standard output. Unless streaming, nothing appears if the block fails."""
    if path:
        with replacing(path) as file:
            yield file
    elif streaming:
        yield sys.stdout.buffer
    else:
        from tempfile import SpooledTemporaryFile

        with SpooledTemporaryFile(SPOOL_BYTES) as spool:
            yield spool
            spool.seek(0)
            shutil.copyfileobj(spool, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def write_text(file: IO[bytes], text: str) -> None:
    # JSON input and file names can hold lone surrogates, which UTF-8 cannot.
    file.write(text.encode("utf-8", "backslashreplace"))
    file.flush()
