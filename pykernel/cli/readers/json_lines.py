"""JSON Lines: one object a line, whose keys are the columns."""

import json
from collections.abc import Iterator

from pykernel.cli.readers.cells import cell_text
from pykernel.cli.readers.columns import find_columns, find_extra
from pykernel.cli.readers.decoding import line_blocks
from pykernel.cli.readers.source import Batch, Source, listing

Record = dict[str, object]

# Not strict: a raw tab inside a string has only one meaning.
_decode = json.JSONDecoder(strict=False).decode


def read(source: Source) -> Iterator[Batch]:
    keys = None
    row = 0
    for lines in line_blocks(source, any_line_end=False):
        texts, labels, extras = [], [], []
        for line in lines:
            row += 1
            if not (content := line.removeprefix("\ufeff").strip()):
                continue
            record = _parse(source, content, row)
            text_key, label_key = keys = keys or _find_keys(source, list(record), row)
            texts.append(text := _value(source, record, text_key, row))
            if source.extra:  # objects need not all have it
                names = list(record)
                at = find_extra(source, names, names.index(text_key))
                extras.append("" if at is None else _value(source, record, names[at], row))
            if label_key is not None:
                if not (label := _value(source, record, label_key, row)) and text:
                    raise source.error(f"no label in {label_key!r}", row)
                labels.append(label)
        yield Batch(texts, labels, (), extras)


def _parse(source: Source, line: str, row: int) -> Record:
    try:
        record = _decode(line)
    except (ValueError, RecursionError) as error:
        detail = error.msg if isinstance(error, json.JSONDecodeError) else error
        raise source.error(f"expected one JSON object a line ({detail})", row) from error
    if not isinstance(record, dict):
        raise source.error(f"expected one JSON object a line, not {listing([line])}", row)
    return record


def _find_keys(source: Source, names: list[str], row: int) -> tuple[str, str | None]:
    text_at, label_at = find_columns(source, names, row)
    return names[text_at], None if label_at is None else names[label_at]


def _value(source: Source, record: Record, key: str, row: int) -> str:
    if key not in record:
        raise source.error(f"no {key!r} among the keys {listing(record) or '(none)'}", row)
    value = record[key]
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list | dict):
        raise source.error(f"{key!r} holds a list or an object, not one value", row)
    return cell_text(value)
