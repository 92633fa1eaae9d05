"""From a column of dates to the days, weeks, months or years of a chart."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

MOST_PERIODS = 36  # that a chart shows, unless they are years

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d\d?)(?:\s*[-/.月]\s*(\d\d?))?(?!\d)")
_DIGITS = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\d{6})?(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")


class BadDate(ValueError):
    def __init__(self, cell: str, cause: str) -> None:
        super().__init__(f"{cell[:40]!r} {cause}; write dates as 2026-03-31")
        self.cell = cell


class Periods(NamedTuple):
    unit: str  # "day", "week", "month" or "year"
    names: list[str]  # every period from the first to the last, even if it is empty
    numbers: list[int]  # of each cell's period, or -1 for a blank cell


def periods_of(cells: Sequence[str]) -> Periods:
    """The finest periods of which the dates span few enough."""
    dates = _dates(dict.fromkeys(filter(None, cells)))
    days = set(dates.values())
    if not days:
        return Periods("day", [], [-1] * len(cells))
    n_days = (max(days) - min(days)).days + 1
    lengths = {"day": 1, "week": 7, "month": 30}
    unit = next(
        (name for name, length in lengths.items() if n_days <= MOST_PERIODS * length), "year"
    )
    if unit != "year" and len(days) > 1 and all(day.day == 1 for day in days):
        unit = "month"

    step = 365 if unit == "year" else 1
    between = (min(days) + timedelta(offset) for offset in range(0, n_days, step))
    names = sorted({_name(day, unit) for day in (*days, *between)})
    by_day = {day: names.index(_name(day, unit)) for day in days}
    return Periods(unit, names, [by_day[dates[cell]] if cell else -1 for cell in cells])


def _name(day: date, unit: str) -> str:
    if unit == "week":
        day -= timedelta(day.weekday())
    return day.isoformat()[: {"year": 4, "month": 7}.get(unit, 10)]


def _dates(cells: Iterable[str]) -> dict[str, date]:
    dates = {}
    year_last = {}
    for cell in cells:
        if found := _YEAR_FIRST.match(cell) or _DIGITS.match(cell):
            dates[cell] = _date(cell, int(found[1]), int(found[2]), int(found[3] or 1))
        elif found := _YEAR_LAST.match(cell):
            year_last[cell] = int(found[1]), int(found[2]), int(found[3])
        else:
            raise BadDate(cell, "is not a date")

    # 5/3/2026 can be read only if another cell shows which number is the day.
    is_day_first = any(first > 12 for first, _, _ in year_last.values())
    is_month_first = any(second > 12 for _, second, _ in year_last.values())
    for cell, (first, second, year) in year_last.items():
        if first != second and is_day_first == is_month_first:
            raise BadDate(cell, "could give the day first or the month")
        month, day = (second, first) if is_day_first else (first, second)
        dates[cell] = _date(cell, year, month, day)
    return dates


def _date(cell: str, year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:
        raise BadDate(cell, "is not a day of the calendar") from None
