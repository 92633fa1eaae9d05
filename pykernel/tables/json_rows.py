"""JSON Lines, and arrays of objects or of strings. The keys are the columns."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain

from pykernel._core import MAX_TEXT_LENGTH
from pykernel.tables.cells import ABSENT
from pykernel.tables.decoding import split_lines, text_blocks
from pykernel.tables.file import Block, Table, TableFile

LONGEST_ARRAY = 16 * MAX_TEXT_LENGTH  # in characters: unlike lines, it is read whole
BLOCK_ROWS = 4096

# Not strict: a raw tab inside a string has only one meaning.
_decode = json.JSONDecoder(strict=False).decode

Values = Iterator[tuple[Sequence[int], list[object]]]  # in blocks, with their row numbers


def read_json(file: TableFile) -> Table:
    texts = text_blocks(file, any_line_end=False)
    opening = ""
    for text in texts:
        opening += text
        if opening.strip() or len(opening) > MAX_TEXT_LENGTH:
            break
    read = _array if opening.lstrip().startswith("[") else _lines
    names: list[str] = []
    return Table(file, _rows(file, read(file, chain([opening], texts)), names), names)


def _lines(file: TableFile, texts: Iterator[str]) -> Values:
    first = 1
    for lines in split_lines(file, texts):
        numbers = range(first, first + len(lines))
        first += len(lines)
        try:
            values = _decode(f"[{','.join(lines)}]")  # twice as quick as one by one
        except ValueError, RecursionError:
            values = []
        if len(values) == len(lines):
            yield numbers, values
        else:
            stripped = (line.removeprefix("\ufeff").strip() for line in lines)
            filled = {row: line for row, line in zip(numbers, stripped, strict=True) if line}
            yield list(filled), [_parse(file, line, row) for row, line in filled.items()]


def _parse(file: TableFile, line: str, row: int) -> object:
    try:
        return _decode(line)
    except (ValueError, RecursionError) as error:
        detail = getattr(error, "msg", error)
        cause = f"expected one JSON object a line, or one array of them ({detail})"
        raise file.error(cause, row) from error


def _array(file: TableFile, texts: Iterator[str]) -> Values:
    whole = ""
    for text in texts:
        whole += text
        if len(whole) > LONGEST_ARRAY:
            raise file.error(f"a JSON array may have {LONGEST_ARRAY:,} characters; use JSON Lines")
    try:
        items = _decode(whole)
    except (ValueError, RecursionError) as error:
        raise file.error(f"not a JSON array ({error})") from error
    for first in range(0, len(items), BLOCK_ROWS):
        part = items[first : first + BLOCK_ROWS]
        values = [{"text": item} if isinstance(item, str) else item for item in part]
        yield range(first + 1, first + 1 + len(part)), list(values)


def _rows(file: TableFile, blocks: Values, names: list[str]) -> Iterator[Block]:
    """Adds each key to `names` when it is first met."""
    for numbers, values in blocks:
        rows = []
        for number, value in zip(numbers, values, strict=True):
            if not isinstance(value, dict):
                raise file.error(f"expected one JSON object, not a {type(value).__name__}", number)
            if list(value) == names:
                rows.append(list(value.values()))
            else:
                known = set(names)
                names += [key for key in value if key not in known]
                rows.append([value.get(name, ABSENT) for name in names])
        yield Block(numbers, rows)
