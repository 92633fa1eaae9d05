"""What a reader is given, and what it gives back."""

import sys
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

from pykernel._core import MAX_TEXT_LENGTH

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


class Batch(NamedTuple):
    """Texts, with their labels if the source is labelled, and their paths if it is a folder."""

    texts: list[str]
    labels: Sequence[str] = ()
    files: Sequence[str] = ()
    extras: Sequence[str] = ()  # if the source names an extra column, and has it


class Source(NamedTuple):
    """A file, a folder or (with no path) standard input, and how to read it."""

    path: Path | None
    labelled: bool = False
    format: str | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    extra: str | None = None  # "title" or "secondary": a column to read too, if it is there

    @property
    def name(self) -> str:
        return str(self.path or "standard input")

    @property
    def is_folder(self) -> bool:
        return self.path is not None and self.path.is_dir()

    def open(self) -> AbstractContextManager[BufferedIOBase]:
        """The bytes, unpacked if the suffix names a compression."""
        if self.path is None:
            return nullcontext(cast(BufferedIOBase, sys.stdin.buffer))
        if module := COMPRESSIONS.get(self.path.suffix.lower()):
            return cast(BufferedIOBase, __import__(module).open(self.path))
        return self.path.open("rb")

    def error(self, cause: str, row: int | None = None) -> ValueError:
        where = f"{self.name}, row {row}" if row else self.name
        return ValueError(f"{where}: {cause}")

    def too_long(self, what: str, row: int | None = None) -> ValueError:
        return self.error(f"{what} is longer than the limit of {MAX_TEXT_LENGTH:,} characters", row)

    def warn(self, cause: str) -> None:
        print(f"pykernel: warning: {self.name}: {cause}", file=sys.stderr)


def listing(names: Collection[str], limit: int = 20) -> str:
    """Names for a one-line message."""
    shown = [repr(name if len(name) <= 30 else name[:30] + "…") for name in islice(names, limit)]
    return ", ".join(shown) + (", …" if len(names) > limit else "")
