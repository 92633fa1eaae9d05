"""Bytes to lines, a block at a time."""

import codecs
from collections.abc import Iterator
from io import BufferedIOBase, IncrementalNewlineDecoder

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.cli.readers.source import Source

BLOCK_BYTES = 1 << 18


def line_blocks(source: Source, *, any_line_end: bool = True) -> Iterator[list[str]]:
    """Yield the lines that have arrived, without their ends, and never wait for more.

    So a slow pipe gets an answer to every line, while bulk input comes in large blocks.
    """
    decoder = IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(source.encoding)(), translate=any_line_end
    )
    unfinished: list[str] = []
    unfinished_length = 0
    row = 1
    with source.open() as stream:
        more = True
        while more:
            more = bool(data := _next_bytes(source, stream))
            try:
                text = decoder.decode(data, final=not more)
            except UnicodeError as error:
                raise _undecodable(source, error, row) from error
            unfinished.append(text)
            unfinished_length += len(text.partition("\n")[0])
            if unfinished_length > MAX_TEXT_LENGTH:
                raise source.too_long("a line", row)
            if "\n" in text or not more:
                text = "".join(unfinished)
                *lines, rest = (text.removeprefix("\ufeff") if row == 1 else text).split("\n")
                unfinished = [rest]
                unfinished_length = len(rest)
                if rest and not more:
                    lines.append(rest)
                if lines:
                    yield lines
                    row += len(lines)


def _next_bytes(source: Source, stream: BufferedIOBase) -> bytes:
    # A file can fill the block, and a decompressor's `read1` would give only a few lines.
    read = stream.read if source.path else stream.read1
    try:
        return read(BLOCK_BYTES)
    except Exception as error:  # Each decompressor has exception types of its own.
        raise source.error(f"cannot be read: {error}") from error


def _undecodable(source: Source, error: UnicodeError, row: int) -> ValueError:
    if isinstance(error, UnicodeDecodeError):
        row += error.object[: error.start].decode(error.encoding, "replace").count("\n")
    return source.error(
        f"not {source.encoding.removesuffix('-sig')} text; "
        "give its encoding with --encoding, such as gb18030, big5 or utf-16",
        row,
    )
