"""Dictionary files."""

import os
import re
from pathlib import Path

_NUMBER = r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
_is_number = re.compile(_NUMBER).fullmatch
_spaced_entry = re.compile(
    rf"(.+?)(?:\s+({_NUMBER})(?:\s+[A-Za-z]\w*)?|(?<![A-Za-z\s])\s+(?:[a-z]+|N[RSTZ]?|VN?))?"
).fullmatch
_HEADINGS = {"word", "words", "term", "token", "词", "词语", "词汇", "词条", "詞", "詞語", "詞彙"}


def read_dictionary(path: str | os.PathLike[str], encoding: str = "utf-8") -> dict[str, float]:
    """Each line's word and frequency. A word with none gets the median, or 1.

    A line is `word [frequency] [part of speech]`, and the last is not used. Spaces may separate
    them, or tabs, or in a CSV file commas or semicolons. Only with those may a word end in a
    space and a number. Of a word's lines, the last holds.
    """
    try:
        text = Path(path).read_text(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(
            f"{os.fspath(path)}: not {encoding} text; give its encoding, such as gb18030 or utf-16"
        ) from None
    if "\0" in text:
        raise ValueError(f"{os.fspath(path)}: not a text file in {encoding}")
    found = _table(path, text) if _is_table(path, text) else _lines(text)
    if not found:
        raise ValueError(f"{os.fspath(path)}: holds no words")
    given = sorted(count for count in found.values() if count is not None)
    if given and given[0] < 0:
        word = next(word for word, count in found.items() if count == given[0])
        raise ValueError(f"{os.fspath(path)}: the frequency of {word!r} is negative")
    usual = (given and given[len(given) // 2]) or 1.0
    return {word: usual if count is None else count for word, count in found.items()}


def _lines(text: str) -> dict[str, float | None]:
    entries = filter(None, map(_spaced_entry, map(str.strip, text.split("\n"))))
    return {word: float(count) if count else None for word, count in map(re.Match.groups, entries)}


def _is_table(path: str | os.PathLike[str], text: str) -> bool:
    if Path(path).suffix.lower() in (".csv", ".tsv"):
        return True
    return 2 * len(re.findall(r"[,;] *[\d\"]|\S *\t", text[:2000])) > text.count("\n", 0, 2000)


def _table(path: str | os.PathLike[str], text: str) -> dict[str, float | None]:
    import csv
    import io

    separator = max("\t,;", key=text.count)
    try:
        cells = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        rows = [filled for row in cells if (filled := [*filter(None, map(str.strip, row))])]
    except csv.Error as error:
        raise ValueError(f"{os.fspath(path)}, row {cells.line_num}: {error}") from None
    for number, row in enumerate(rows[:10]):
        if row[0].lower() in _HEADINGS and not any(map(_is_number, row)) and len(row) > 1:
            del rows[: number + 1]  # with any title above it
            break
    return {word: next(map(float, filter(_is_number, rest)), None) for word, *rest in rows}
