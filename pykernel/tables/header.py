"""Which row is a table's header, by the table's shape.

    一月评论                 a title: it is narrower than the table
    序号  客户留言    类别    the header: it has a word where the rows below have numbers
    1     快递太慢了  物流
    2     书写得真好  内容    data, whatever names its cells may have

A familiar name counts only in a row whose place already makes it a candidate.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from pykernel.tables.cells import is_figure, name_key
from pykernel.tables.file import TOP_ROWS
from pykernel.tables.rows import TextRow, are_categories, are_figures, columns_of, wordiness

LONGEST_NAME = 16  # in Chinese characters or words: anything longer is a sentence
LONGEST_LABEL = 3  # the same, for a class such as 物流
LONGEST_USUAL_NAME = 4  # and for a name such as 客户留言
MOST_TITLES = 6  # that are as wide as the table

_NO_NUMBER = "nan", "na", "n/a", "#n/a", "inf", "null", "none", "-", "无", "暂无", "未知"
_is_wording = re.compile(r"[^\W\d]\w*(?: [^\W\d]+)*").fullmatch
_is_a_surveys_question = re.compile(r"[？?]$|^(?:\w?\d+\W+)?(?:您|请)").search
_has_sentence_marks = re.compile(r"[\u3400-\u9fff][，。！？,!?]").search


class Header(NamedTuple):
    place: int | None  # among the top rows; None if the table has no header
    is_sure: bool = True  # if not, the row at `place` could as well be data


class Parts(NamedTuple):
    titles: list[TextRow]
    header: list[str]  # empty if there is none
    data: list[TextRow]


def split_at_header(
    rows: list[TextRow], is_name: Callable[[str], bool], is_header: Callable[[list[TextRow]], bool]
) -> Parts:
    """For lists of words, which mostly have no header.

    `is_header` has the last word. It is given the row that could be one, and those below it.
    """
    place = find_header(rows[:TOP_ROWS], is_name).place if rows else None
    if place is None or not is_header(rows[place : place + TOP_ROWS]):
        return Parts([], [], rows)
    header = rows[place].cells
    return Parts(rows[:place], header, [row for row in rows[place + 1 :] if row.cells != header])


def has_names_over_numbers(rows: Sequence[TextRow]) -> bool:
    """Whether the first row has only names, not `n/a` or `NaN`, and a column below has numbers."""
    cells = filter(None, rows[0].cells)
    are_names = all(_is_wording(cell) and name_key(cell) not in _NO_NUMBER for cell in cells)
    return are_names and any(map(are_figures, columns_of(rows[1:])))


def find_header(rows: Sequence[TextRow], is_name: Callable[[str], bool]) -> Header:
    """`is_name` says whether a cell is a column's name that the caller knows."""
    if _is_numbered_by_pandas(rows):
        return Header(0)
    first = first_full_row(rows)
    if _has_name(rows[first:], is_name):
        return Header(first, is_sure=not _could_be_labelled_text(rows[first:], is_name))

    # Titles may be as wide as the table, as `导出时间,2024-01-01` is.
    best = first if _stands_over_figures(rows[first:]) else None
    for place in range(first + 1, min(first + 1 + MOST_TITLES, len(rows))):
        if any(map(is_figure, rows[place].cells)):
            continue
        stands_out = _stands_over_figures(rows[place:])
        is_set_apart = _is_set_apart(rows[place - 1 :])
        if _has_name(rows[place:], is_name) and (
            stands_out or is_set_apart or _names_suit_columns(rows[place:], is_name)
        ):
            return Header(place)
        if stands_out and is_set_apart:
            best = place
    if best is not None:
        return Header(best)

    for place in reversed(range(first)):  # a header that lacks some names, or cells spilt over
        if any(map(is_name, rows[place].cells)):
            return Header(place)
    return _judge_by_contents(rows, first)


def _is_numbered_by_pandas(rows: Sequence[TextRow]) -> bool:
    """It calls columns that have no names 0, 1 and so on, also those of texts."""
    pairs = _pairs(rows)
    are_numbered = [cell for cell, _ in pairs] == [str(number) for number in range(len(pairs))]
    return are_numbered and any(column and not are_figures(column) for _, column in pairs)


def _is_set_apart(rows: Sequence[TextRow]) -> bool:
    """Whether a gap follows the first row, in a table that has none between its other rows."""
    gaps = [below.number - above.number for above, below in pairwise(rows)]
    return gaps[0] > min(gaps)


def _usual_wordiness(column: list[str]) -> int:
    return sorted(map(wordiness, column))[len(column) // 2] if column else 0


def _names_suit_columns(rows: Sequence[TextRow], is_name: Callable[[str], bool]) -> bool:
    """Whether its names are not just labels, such as 内容, that stand among other labels."""
    pairs = _pairs(rows)
    if any(is_name(cell) and _usual_wordiness(column) > LONGEST_LABEL for cell, column in pairs):
        return True
    could_be_a_text = len(pairs) == 1 and 0 < wordiness(pairs[0][0]) <= LONGEST_LABEL
    return all(is_name(cell) for cell, _ in pairs) and not could_be_a_text


def _could_be_labelled_text(rows: Sequence[TextRow], is_name: Callable[[str], bool]) -> bool:
    """As 书写得真好,内容 could, over other reviews and their topics."""
    if _stands_over_figures(rows) or _names_suit_columns(rows, is_name):
        return False
    pairs = _pairs(rows)
    return all(wordiness(cell) for cell, _ in pairs) and any(
        wordiness(cell) > LONGEST_USUAL_NAME
        and 2 * wordiness(cell) > _usual_wordiness(column) > LONGEST_LABEL
        for cell, column in pairs
    )


def first_full_row(rows: Sequence[TextRow]) -> int:
    """The first with a cell in each column that most rows fill. An index may lack a name."""
    lower = rows[len(rows) // 3 :]
    usual = [at for at, cells in enumerate(columns_of(lower)) if 2 * len(cells) > len(lower)]
    for place, row in enumerate(rows):
        if all(at < len(row.cells) and row.cells[at] for at in usual[1:] or usual):
            return place
    return 0


def _pairs(rows: Sequence[TextRow]) -> list[tuple[str, list[str]]]:
    """Each filled cell of the first row, and the column below it, without repeats of that row."""
    below = columns_of([row for row in rows[1:] if row.cells != rows[0].cells])
    pairs = zip_longest(rows[0].cells, below[: len(rows[0].cells)])
    return [(cell, column or []) for cell, column in pairs if cell]


def _stands_over_figures(rows: Sequence[TextRow]) -> bool:
    over_figures = [cell for cell, column in _pairs(rows) if are_figures(column)]
    return 2 * sum(map(_is_figure_or_gap, over_figures)) < len(over_figures)


def _has_name(rows: Sequence[TextRow], is_name: Callable[[str], bool]) -> bool:
    """Whether the first row has a name, which is not just a value of its column."""
    pairs = _pairs(rows)
    named = [cell in column for cell, column in pairs if is_name(cell)]
    if not named or len(named) == len(pairs) or _stands_over_figures(rows):
        return bool(named)
    return not any(named) and not is_figure(pairs[0][0])


def _judge_by_contents(rows: Sequence[TextRow], first: int) -> Header:
    pairs = _pairs(rows[first:])
    if any(_is_figure_or_gap(cell) or cell in column for cell, column in pairs):
        return Header(None)
    # None of its cells recurs, which tells if a column has few values.
    has_categories = any(are_categories(column) for _, column in pairs)
    if any(_is_a_surveys_question(cell) for cell, _ in pairs):
        return Header(first, is_sure=has_categories)
    if any(wordiness(cell) > LONGEST_NAME or _has_sentence_marks(cell) for cell, _ in pairs):
        return Header(None)
    is_shortest = any(2 * wordiness(cell) < _usual_wordiness(column) for cell, column in pairs)
    return Header(first, is_sure=has_categories and is_shortest)


def _is_figure_or_gap(cell: str) -> bool:
    return is_figure(cell) or name_key(cell) in _NO_NUMBER
