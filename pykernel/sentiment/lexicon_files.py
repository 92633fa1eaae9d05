"""Lexicons as their makers publish them, and as plain tables."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from pykernel._files import replacing
from pykernel._spreadsheet import inert
from pykernel.sentiment.categories import FINE
from pykernel.sentiment.lexicon import Entry, Lexicon

Table = list[tuple[int, list[str]]]  # each row with its number

SUFFIXES = ".txt", ".csv", ".tsv", ".xlsx"
COLUMNS = {
    "word": "word words term 词语 词 词汇 詞語",
    "polarity": "polarity sentiment label 极性 極性",
    "intensity": "intensity strength 强度 強度",
    "category": "category emotion 情感分类 情感分類 情绪 类别",
    "kind": "kind",
}
POLARITIES = {
    **dict.fromkeys("positive pos + 正面 正 褒义 积极".split(), 1),
    **dict.fromkeys("negative neg - 负面 负 贬义 消极".split(), -1),
    **dict.fromkeys(["", "neutral", "中性"], 0),
}
TOTALS = "total", "合计", "总计"  # a spreadsheet's last row
HOWNET_DEGREES = 2.0, 1.5, 1.2, 0.7, 0.5, 1.5  # under its six headings, from 极其 to 超
_is_hownet = re.compile("[正负]面(情感|评价)词语|程度级别词语|主张词语").search


class FunctionWords(NamedTuple):
    negators: list[str]
    degrees: dict[str, float]
    clues: list[str]


def read_lexicon(path: Path, encoding: str | None) -> tuple[list[Entry], FunctionWords]:
    files = [path]
    if path.is_dir():
        visible = (
            each
            for each in path.iterdir()
            if not each.name.lower().startswith((".", "~$", "readme", "licen"))
        )
        files = sorted(each for each in visible if each.suffix.lower() in SUFFIXES)
    entries, words = [], FunctionWords([], {}, [])
    for file in files:
        name = encoding or (
            "gb18030"
            if _is_hownet(file.name)
            else "big5"
            if "big5" in file.name.lower()
            else "utf-8"
        )
        try:
            entries += _read_file(file, name, words)
        except UnicodeError:
            raise ValueError(
                f"{file}: not {name} text; give its encoding, such as gb18030 or utf-8"
            ) from None
        except (ValueError, csv.Error) as error:
            raise ValueError(f"{file}: {error}") from None
    if not entries and not any(words):
        raise ValueError(f"{path}: holds no words")
    return entries, words


def write_table(path: Path, lexicon: Lexicon) -> None:
    names = {1: "positive", -1: "negative", 0: "neutral"}
    rows = [
        *(
            (w, names[sign], f"{strength:.15g}", kind or "", "")
            for w, sign, strength, kind in lexicon.entries_as_given()
        ),
        *((word, "", "", "", "negator") for word in sorted(lexicon.negators)),
        *((word, "", f"{factor:.15g}", "", "degree") for word, factor in lexicon.degrees.items()),
        *((word, "", "", "", "clue") for word in sorted(lexicon.clues)),
    ]
    text = io.StringIO()
    writer = csv.writer(text, delimiter="," if path.suffix.lower() == ".csv" else "\t")
    writer.writerows([COLUMNS, *([*map(inert, row)] for row in rows)])
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))


def _read_file(path: Path, encoding: str, words: FunctionWords) -> list[Entry]:
    if path.suffix.lower() == ".xlsx":
        return [entry for table in _sheets(path) for entry in _entries(table, words)]
    text = path.read_text(encoding).removeprefix("\ufeff")
    if "\0" in text:
        raise UnicodeError
    if _is_hownet(path.name):
        return _hownet(text, words)
    sign = bool(re.search("(?<![a-z])pos|正面|褒|积极", path.name.lower())) - bool(
        re.search("(?<![a-z])neg|负面|負面|贬|消极", path.name.lower())
    )
    separator = max("\t;, ", key=lambda mark: text.count(mark) / (1 + 99 * (mark == " ")))
    if sign and text.count(separator) < text.count("\n") / 2:
        return [Entry(word, sign) for word in _phrases(text.split("\n"))]
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return _entries([(rows.line_num, row) for row in rows], words)


def _phrases(lines: list[str]) -> list[str]:
    """Without those that have a gap to fill, such as 向 ... 问罪."""
    return [word for line in lines if (word := line.strip()) and ".." not in word]


def _hownet(text: str, words: FunctionWords) -> list[Entry]:
    title, _, body = text.strip().partition("\n")
    if not _is_hownet(title):
        raise UnicodeError  # most UTF-8 also reads as GB18030
    sections = [_phrases(part.split("\n")) for part in re.split(r"(?m)^\d\. .*", body)]
    if "程度" in title:
        for factor, section in reversed([*zip(HOWNET_DEGREES, sections[1:], strict=False)]):
            words.degrees.update(dict.fromkeys(section, factor))
    elif "主张" in title:
        words.clues.extend(word for section in sections for word in section)
    else:
        return [Entry(word, 1 if "正面" in title else -1) for word in sections[0]]
    return []


def _sheets(path: Path) -> Iterator[Table]:
    import openpyxl

    with path.open("rb") as file:
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = [[*sheet.iter_rows(values_only=True)] for sheet in book.worksheets]
        except Exception as error:  # zip, XML and openpyxl each have their own
            raise ValueError(f"not a workbook that can be read: {error}") from error
    for rows in sheets:
        yield [
            (n, ["" if cell is None else str(cell) for cell in row])
            for n, row in enumerate(rows, 1)
        ]


def _entries(table: Table, words: FunctionWords) -> list[Entry]:
    table = [(number, [*map(str.strip, row)]) for number, row in table if "".join(row).strip()]
    table = [(number, row) for number, row in table if not row[0].startswith("```")]
    header, places = [], {"word": 0, "polarity": 1, "intensity": 2, "category": 3}
    for at, (_, row) in enumerate(table[:30]):
        names = [normalize("NFKC", cell).casefold() for cell in row]
        found = {
            role: i
            for role, usual in COLUMNS.items()
            for i, name in reversed([*enumerate(names)])
            if name in usual.split()
        }
        if "word" in found and len(found) > 1:
            header, places, table = row, found, table[at + 1 :]
            if len(table) > 1 and "kind" not in found and table[-1][1][0].casefold() in TOTALS:
                raise ValueError(
                    f"row {table[-1][0]} looks like a row of totals: delete it, or move it up "
                    "if it is a word"
                )
            break
    if table and not header and len(table[0][1]) < 2:
        raise ValueError(
            "a table needs the columns word, and polarity or category; "
            "a list of words needs positive or negative in its file's name"
        )

    entries: list[Entry] = []
    for number, row in table:
        try:
            if row != header:
                entries += (
                    _dutir_senses(row, header)
                    if "词性种类" in header
                    else _plain_senses(row, places, words)
                )
        except (IndexError, ValueError) as error:
            raise ValueError(f"row {number}: {error}") from None
    return entries


def _dutir_senses(row: list[str], header: list[str]) -> list[Entry]:
    """Its polarity is 1 for praise, 2 for blame, and 0 or 3 for neither or both."""
    first = header.index("情感分类")
    spill = len(row) > len(header) and row[first] not in FINE  # the comma of a saying, unquoted
    word = re.sub(r"^(\d+)\.0$", r"\1", "，".join(row[: 1 + spill]))  # one word is a number
    cells = [*row[first + spill :], *[""] * 6]
    return [
        Entry(word, {"1": 1, "2": -1}.get(sign[:1], 0), max(float(strength or 5), 1), category)
        for category, strength, sign in (cells[:3], cells[3:6])
        if category in FINE
    ]


def _plain_senses(row: list[str], places: dict[str, int], words: FunctionWords) -> list[Entry]:
    cells: dict[str, Any] = {
        role: row[places[role]] if places.get(role, len(row)) < len(row) else "" for role in COLUMNS
    }
    word, polarity, kind = cells["word"], cells["polarity"].casefold(), cells["kind"].casefold()
    word = word[1:] if word[:1] == "'" and inert(word[1:]) == word else word
    if not word:
        raise ValueError("it has no word")
    if kind in ("negator", "clue"):
        (words.negators if kind == "negator" else words.clues).append(word)
    elif kind == "degree":
        words.degrees[word] = _number("intensity", cells["intensity"], positive=True)
    elif kind in ("", "word"):
        lean = POLARITIES[polarity] if polarity in POLARITIES else _number("polarity", polarity)
        strength = (
            _number("intensity", cells["intensity"], positive=True)
            if cells["intensity"]
            else 5 * abs(lean) or 5
        )
        return [Entry(word, (lean > 0) - (lean < 0), strength, cells["category"] or None)]
    else:
        raise ValueError(f"the kind {kind!r} is not word, negator, degree or clue")
    return []


def _number(role: str, cell: str, *, positive: bool = False) -> float:
    plain = normalize("NFKC", cell).replace(",", ".").replace("\N{MINUS SIGN}", "-")
    is_number = re.fullmatch(r"(?i)[-+]?\d+(\.\d+)?(e[-+]?\d\d?)?", plain)
    if not is_number or (positive and float(plain) <= 0):
        wanted = "a positive number" if positive else "positive, negative, neutral or a number"
        raise ValueError(f"the {role} {cell!r} is not {wanted}")
    return float(plain)
