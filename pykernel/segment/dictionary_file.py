"""Dictionary files."""

import csv
import io
import os
import re
from pathlib import Path

_NUMBER = r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
_is_number = re.compile(_NUMBER).fullmatch
_spaced_entry = re.compile(
    # The word grows by whole runs, and none is given back: a long line is then read only once.
    rf"(\S++(?:\s++\S++)*?)"
    rf"(?:\s++({_NUMBER})(?:\s++[A-Za-z]\w*+)?|(?<![A-Za-z])\s++(?:[a-z]++|N[RSTZ]?|VN?))?"
).fullmatch
_WORD_COLUMNS = set("word words term token 词语 词汇 词条 詞語 詞彙 詞條".split())
_FREQUENCY_COLUMNS = set("freq frequency count weight 词频 频率 频次 次数 权重 詞頻 頻率".split())


def read_dictionary(path: str | os.PathLike[str], encoding: str = "utf-8") -> dict[str, float]:
    """Each line's word and frequency. A word with none gets the median, or 1.

    A line is `word [frequency] [part of speech]`, and the last is not used. Spaces may separate
    them, or tabs, or in a CSV file commas or semicolons. Only with those may a word end in a
    space and a number. Of a word's lines, the last holds.
    """
    try:
        return _read(Path(path), encoding)
    except UnicodeError:
        cause = f"not {encoding} text; give its encoding, such as gb18030 or utf-16"
    except ValueError as error:
        cause = str(error)
    raise ValueError(f"{os.fspath(path)}: {cause}")


def _read(path: Path, encoding: str) -> dict[str, float]:
    text = path.read_text(encoding).removeprefix("\ufeff")
    if "\0" in text:
        raise UnicodeError
    found = _table(text) if _is_table(path, text) else _lines(text)
    if all(map(_is_number, found)):
        raise ValueError("holds no words")
    given = sorted(count for count in found.values() if count is not None)
    if given and given[0] < 0:
        word = next(word for word, count in found.items() if count == given[0])
        raise ValueError(f"the frequency of {word!r} is negative")
    usual = (given and given[len(given) // 2]) or 1.0
    return {word: usual if count is None else count for word, count in found.items()}


def _lines(text: str) -> dict[str, float | None]:
    entries = filter(None, map(_spaced_entry, map(str.strip, text.split("\n"))))
    return {word: float(count) if count else None for word, count in map(re.Match.groups, entries)}


def _is_table(path: Path, text: str) -> bool:
    separated = len(re.findall(r"[,;] *[\d\"]|\S *\t", text[:2000]))
    return path.suffix.lower() in (".csv", ".tsv") or 2 * separated > text.count("\n", 0, 2000)


def _table(text: str) -> dict[str, float | None]:
    separator = max("\t;,", key=text.count)
    cells = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [[*map(str.strip, row)] for row in cells if "".join(row).strip()]
    except csv.Error as error:
        raise ValueError(f"row {cells.line_num}: {error}") from None

    for number, row in enumerate(rows[:10]):
        names = [cell.lower() for cell in row]
        if _WORD_COLUMNS.isdisjoint(names) or any(map(_is_number, row)):
            continue
        word_at, count_at = (
            next((i for i, name in enumerate(names) if name in known), None)
            for known in (_WORD_COLUMNS, _FREQUENCY_COLUMNS)
        )
        columns: list[dict[int | None, str]]
        columns = [dict(enumerate(each)) for each in rows[number + 1 :] if each != row]
        pairs = ((each.get(word_at, ""), each.get(count_at, "")) for each in columns)
        return {word: _frequency(word, count, separator) for word, count in pairs if word}

    entries = ([*filter(None, row)] for row in rows)
    return {
        word: _frequency(
            word, next((cell for cell in rest if not cell[0].isalpha()), ""), separator
        )
        for word, *rest in entries
    }


def _frequency(word: str, cell: str, separator: str) -> float | None:
    if separator == ";" and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        raise ValueError(f"the frequency of {word!r}, {cell}, may be thousands or a fraction")
    if re.fullmatch(r"[1-9]\d{0,2}([,\s]\d{3})+", cell):
        return float(re.sub(r"\D", "", cell))
    if cell and not _is_number(cell):
        raise ValueError(f"the frequency of {word!r} is {cell!r}, not a number")
    return float(cell) if cell else None
