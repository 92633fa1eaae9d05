"""Bytes to text and to lines, a block at a time."""

import codecs
from collections.abc import Iterator
from io import BufferedIOBase, IncrementalNewlineDecoder

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.tables.file import TableFile

BLOCK_BYTES = 1 << 18
SAMPLE_BYTES = 1 << 17  # that the encoding is found from
ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"
# Its confidence is low in any short file, so what counts is the lead over the next encoding. With
# this one, lists of three words are never misread, and under 1% of them are refused.
LEAST_LEAD = 2.0


def text_blocks(file: TableFile, *, any_line_end: bool = True) -> Iterator[str]:
    """Yield the text that has arrived, and never wait for more.

    So a slow pipe gets an answer to every line, while bulk input comes in large blocks.
    """
    with file.open() as stream:
        data = _next_bytes(file, stream, 2 * SAMPLE_BYTES)
        encoding = file.encoding or (_find_encoding(file, data) if file.path else "utf-8")
        decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), any_line_end)
        row = 1
        at_start = True
        while True:
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    row += error.object[: error.start].decode(error.encoding, "replace").count("\n")
                cause = f"not {encoding.removesuffix('-sig')} text"
                raise _ask_for_encoding(file, cause, row) from error
            if text:
                yield text.removeprefix("\ufeff") if at_start else text
                at_start = False
            if not data:
                return
            row += text.count("\n")
            data = _next_bytes(file, stream, BLOCK_BYTES)


def line_blocks(file: TableFile) -> Iterator[list[str]]:
    return split_lines(file, text_blocks(file))


def split_lines(file: TableFile, texts: Iterator[str]) -> Iterator[list[str]]:
    """Yield the lines that have arrived, without their ends."""
    unfinished: list[str] = []
    length = 0
    row = 1
    for text in texts:
        lines = text.split("\n")
        unfinished.append(lines[0])
        length += len(lines[0])
        if length > MAX_TEXT_LENGTH:
            raise file.too_long("a line", row)
        if len(lines) > 1:
            lines[0] = "".join(unfinished)
            unfinished = [lines.pop()]
            length = len(unfinished[0])
            row += len(lines)
            yield lines
    if length:
        yield ["".join(unfinished)]


def _next_bytes(file: TableFile, stream: BufferedIOBase, size: int) -> bytes:
    # A file can fill the block, and a decompressor's `read1` would give only a few lines.
    read = stream.read if file.path else stream.read1
    try:
        return read(size)
    except Exception as error:  # each decompressor has exception types of its own
        raise file.error(f"cannot be read: {error}") from error


def _find_encoding(file: TableFile, opening: bytes) -> str:
    import chardet

    best, *others = chardet.detect_all(
        opening,
        ignore_threshold=True,
        max_bytes=SAMPLE_BYTES,
        compat_names=False,
        include_encodings=ENCODINGS,
        no_match_encoding=None,
    )
    is_close = any(other["confidence"] * LEAST_LEAD > best["confidence"] for other in others)
    if best["encoding"] is None or is_close:
        raise _ask_for_encoding(file, "it is not clear how its text is encoded")
    return "utf-8" if best["encoding"] == "ascii" else best["encoding"]


def _ask_for_encoding(file: TableFile, cause: str, row: int | None = None) -> ValueError:
    return file.error(f"{cause}; give {file.encoding_option}, such as gb18030, big5 or utf-16", row)
