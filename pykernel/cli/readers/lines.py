"""Plain text, one text a line. Blank lines are kept, so that answers line up with the input."""

from collections.abc import Iterator

from pykernel.cli.readers.decoding import line_blocks
from pykernel.cli.readers.source import Batch, Source


def read(source: Source) -> Iterator[Batch]:
    return map(Batch, line_blocks(source))
