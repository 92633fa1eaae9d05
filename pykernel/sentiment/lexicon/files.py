"""What the rows of a lexicon's file mean: as its makers publish it, or as a plain table."""

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pykernel._files import replacing
from pykernel._spreadsheet import inert
from pykernel.sentiment.lexicon.categories import FINE
from pykernel.sentiment.lexicon.entry import USUAL_INTENSITY, Entry
from pykernel.sentiment.lexicon.kinds import (
    FUNCTION_KINDS,
    POLAR_KINDS,
    kinds_in_title,
    mentions_sentiment,
)
from pykernel.sentiment.lexicon.sheets import COLUMNS, POLARITIES, ROLES, Sheet, read_sheets
from pykernel.tables.cells import is_figure, name_key, parse_number
from pykernel.tables.file import WORKBOOKS, TableFile
from pykernel.tables.rows import TOTALS, cell_at

SUFFIXES = "txt", "csv", "tsv", *WORKBOOKS
DUTIR_POLARITIES = {"1": 1, "2": -1}  # its 0 is neither, and its 3 both
HOWNET_DEGREES = 2.0, 1.5, 1.2, 0.7, 0.5, 1.5  # under its six headings, from 极其 to 超
SAY_THE_KIND = 'or say what it lists with kind=, such as kind="positive"'

_holds_several_words = re.compile(r"(?:[\u3400-\u9fff]++[\s,，、;；]++){2}[\u3400-\u9fff]").match
_hownet_heading = re.compile(r"(\d)\. ").match


@dataclass
class Words:
    entries: list[Entry] = field(default_factory=list)
    negators: list[str] = field(default_factory=list)
    degrees: dict[str, float] = field(default_factory=dict)
    clues: list[str] = field(default_factory=list)


def read_lexicon(path: Path, encoding: str | None, kind: str | None) -> Words:
    paths = [path]
    if path.is_dir():
        skipped = ".", "~$", "readme", "licen"
        visible = (each for each in path.iterdir() if not each.name.lower().startswith(skipped))
        paths = sorted(each for each in visible if each.suffix.lower()[1:] in SUFFIXES)
    words = Words()
    for each in paths:
        file = TableFile(each, encoding=encoding)
        for sheet in read_sheets(file, is_list=kind not in (None, "word")):
            _read_sheet(sheet, kind or _kind_of(sheet), words)
    if words == Words():
        raise ValueError(f"{path}: holds no words")
    return words


def write_table(path: Path, words: Words) -> None:
    names = {1: "positive", -1: "negative", 0: "neutral"}
    rows = [
        Row(word, names[polarity], f"{intensity:.15g}", category or "", "")
        for word, polarity, intensity, category in words.entries
    ]
    rows += [Row(word, "", "", "", "negator") for word in words.negators]
    rows += [
        Row(word, "", f"{factor:.15g}", "", "degree") for word, factor in words.degrees.items()
    ]
    rows += [Row(word, "", "", "", "clue") for word in words.clues]
    text = io.StringIO()
    writer = csv.writer(text, delimiter="," if path.suffix.lower() == ".csv" else "\t")
    writer.writerows([COLUMNS, *([*map(inert, row)] for row in rows)])
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))


def _kind_of(sheet: Sheet) -> str:
    """By its name or its title; "word" if each row must speak for itself."""
    if sheet.places("kind"):
        return "word"
    heading = kinds_in_title(" ".join([sheet.title, *sheet.header[:1]]))
    kinds = sheet.named or heading
    if len(kinds) == 1 and len(heading) == 1:
        kinds = kinds | heading
    is_table = any(ROLES.get(name_key(name)) in ("polarity", "category") for name in sheet.header)
    if kinds.isdisjoint(FUNCTION_KINDS):
        polarities = _column(sheet, sheet.places("polarity"))
        has_signs = any(not each[0].isdigit() for each in polarities)
        gives_sides = has_signs or (is_table and polarities)
        return min(kinds) if len(kinds) == 1 and not gives_sides else "word"
    if len(kinds) > 1 or (is_table and "degree" not in kinds):
        cause = (
            f"its names speak of {' and '.join(sorted(kinds))} words, so its meaning is not plain"
        )
        raise sheet.file.error(f"{cause}; rename it, {SAY_THE_KIND}")
    return min(kinds)


def _read_sheet(sheet: Sheet, kind: str, words: Words) -> None:
    rows = sheet.rows
    is_table = bool(sheet.header) and not sheet.places("kind")
    if is_table and len(rows) > 1 and rows[-1].cells[0].casefold() in TOTALS:
        cause = "it looks like a row of totals: delete it, or move it up if it is a word"
        raise sheet.file.error(cause, rows[-1].number)
    places = {role: sheet.places(role) for role in COLUMNS}
    is_dutir = _is_dutir(sheet, places)
    if kind == "word" and not is_dutir and rows:
        _require_plain_meaning(sheet, places)

    if 2 * sum(1 for row in rows if _holds_several_words(row.cells[0])) > len(rows):
        raise sheet.file.error("its lines hold several words each: put one word on a line")

    has_sections = bool(kinds_in_title(sheet.title))
    factor = None
    for number, cells in rows:
        try:
            if is_dutir:
                words.entries += _dutir_senses(cells, places, len(sheet.header))
            elif (
                has_sections and len(named := kinds_in_title(cells[0])) == 1 and not any(cells[1:])
            ):
                kind = named.pop()
            elif kind in FUNCTION_KINDS and (heading := _hownet_heading(cells[0])):
                factor = dict(enumerate(HOWNET_DEGREES, 1)).get(int(heading[1]))
            else:
                values = {role: cell_at(cells, at[0]) if at else "" for role, at in places.items()}
                _add_row(Row(**values), kind, factor, sheet.separator, words)
        except ValueError as error:
            raise sheet.file.error(str(error), number) from None


def _column(sheet: Sheet, places: list[int]) -> set[str]:
    return {name_key(cell_at(row.cells, at)) for at in places[:1] for row in sheet.rows} - {""}


def _is_dutir(sheet: Sheet, places: dict[str, list[int]]) -> bool:
    """Whether its categories are DUTIR's codes, and its polarities could be DUTIR's numbers."""
    codes = {category.upper() for category in _column(sheet, places["category"])}
    polarities = _column(sheet, places["polarity"])
    is_signed = any(each in POLARITIES or each[0] in "+-−" for each in polarities)
    return 2 * len(codes & FINE.keys()) > len(codes) and bool(polarities) and not is_signed


def _require_plain_meaning(sheet: Sheet, places: dict[str, list[int]]) -> None:
    """Numbers with no negative one could as well be codes, stars, counts or degrees."""
    polarities = _column(sheet, places["polarity"])
    has_categories = bool(_column(sheet, places["category"]))
    if not (polarities or has_categories or places["kind"]):
        cause = "a table needs the columns word, and polarity or category"
        remedy = "a list of words needs positive or negative in its file's name"
        raise sheet.file.error(f"{cause}; {remedy}, {SAY_THE_KIND}")
    if not polarities or not all(is_figure(each) and each[0].isdigit() for each in polarities):
        return
    numbers = {parse_number(each) or 0 for each in polarities}
    names = " ".join([sheet.title, *sheet.header, Path(sheet.file.name).name])
    are_signs = (
        numbers <= {0, 1} if has_categories else numbers == {1} and mentions_sentiment(names)
    )
    # Strengths such as 1.5, where stars would reach 5 and degree words go under 1.
    are_strengths = 1 <= min(numbers) <= max(numbers) <= 3 and any(each % 1 for each in numbers)
    is_described = bool(sheet.title or mentions_sentiment(names))
    if not (are_signs or (are_strengths and is_described and not sheet.header)):
        shown = ", ".join(f"{each:g}" for each in sorted(numbers)[:5])
        cause = f"none of its numbers ({shown}) is negative, so their meaning is not plain"
        raise sheet.file.error(f"{cause}; write negative or -1 for blame, {SAY_THE_KIND}")


def _dutir_senses(cells: list[str], places: dict[str, list[int]], width: int) -> list[Entry]:
    at = places["word"][0]
    if len(cells) > width and cell_at(cells, places["category"][0]) not in FINE:
        cells = [*cells[:at], "，".join(cells[at : at + 2]), *cells[at + 2 :]]  # a saying's comma
    word = re.sub(r"^(\d+)\.0$", r"\1", cells[at])  # one word is a number
    senses = []
    for sense, (category_at, sign_at) in enumerate(
        zip(places["category"], places["polarity"], strict=False)
    ):
        if (category := cell_at(cells, category_at).upper()) in FINE:
            strength = "".join(cell_at(cells, at) for at in places["intensity"][sense : sense + 1])
            intensity = max(_number("intensity", strength or str(USUAL_INTENSITY), ""), 1)
            polarity = DUTIR_POLARITIES.get(cell_at(cells, sign_at)[:1], 0)
            senses.append(Entry(word, polarity, intensity, category))
    return senses


class Row(NamedTuple):
    word: str
    polarity: str
    intensity: str
    category: str
    kind: str


def _add_row(row: Row, kind: str, factor: float | None, separator: str, words: Words) -> None:
    """`kind` is the whole list's, and `factor` that of the latest heading among degree words."""
    word = row.word[1:] if row.word[:1] == "'" and inert(row.word[1:]) == row.word else row.word
    if not word:
        raise ValueError("it has no word")
    if "\n" in word:
        raise ValueError("its word runs over several lines: a quote may be astray")
    if ".." in word and not any(row[1:]):  # it has a gap to fill, such as 向 ... 问罪
        return
    kind = row.kind.casefold() or kind
    if kind == "negator":
        words.negators.append(word)
    elif kind == "clue":
        words.clues.append(word)
    elif kind == "degree" and factor:
        words.degrees.setdefault(word, factor)
    elif kind == "degree":
        given = row.intensity or row.polarity
        words.degrees[word] = _number("degree word's factor", given, separator, positive=True)
    elif kind == "word" or kind in POLAR_KINDS:
        score = _polarity_score(name_key(row.polarity), POLAR_KINDS.get(kind, 0), separator)
        strength = USUAL_INTENSITY * (abs(score) or 1)
        if row.intensity:
            strength = _number("intensity", row.intensity, separator, positive=True)
        polarity = (score > 0) - (score < 0)
        words.entries.append(Entry(word, polarity, strength, row.category or None))
    else:
        raise ValueError(f"the kind {kind!r} is not word, negator, degree or clue")


def _polarity_score(cell: str, side: int, separator: str) -> float:
    """In a list of one `side`, a number with no sign is only how strong the word is."""
    if cell in POLARITIES:
        return POLARITIES[cell] if cell else side
    score = _number("polarity", cell, separator)
    return score * side if side and cell[0].isdigit() else score


def _number(role: str, cell: str, separator: str, *, positive: bool = False) -> float:
    number = parse_number(cell, separator)
    if number is None or (positive and number <= 0):
        wanted = (
            "positive, negative, neutral or a number" if role == "polarity" else "a positive number"
        )
        raise ValueError(f"the {role} {cell!r} is not {wanted}")
    return number
