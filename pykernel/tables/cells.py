"""A cell as text, as a number, and as a column's name."""

import re
from typing import NamedTuple
from unicodedata import normalize


class _Absent:
    """What a JSON object has under a key that only others have."""


ABSENT = _Absent()


class Merged(NamedTuple):
    """A number that a row shares with the one above. Copied out, it would count twice in a sum."""

    number: float


NUMBER = r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?(?:[eE][-+]?\d+)?"
_is_grouped = re.compile(r"[-+]?[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?").fullmatch
_is_plain = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?").fullmatch
_has_three_decimals = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}").fullmatch
_is_figure = re.compile(r"[-+−$¥￥]?\.?\d[-+\d.,:/%eETZ年月日 ]*").fullmatch


def cell_text(cell: object) -> str:
    """As a CSV file would hold it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Merged):
        return cell_text(cell.number)
    if cell is None or cell is ABSENT or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        from decimal import Decimal

        return str(int(Decimal(repr(cell))))  # an order number keeps its digits
    if isinstance(cell, list | dict):
        import json

        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)


def is_figure(text: str) -> bool:
    """Whether it is a number, an amount, a date or a time."""
    return _is_figure(text) is not None


def parse_number(text: str, separator: str = "") -> float | None:
    """`1,000` is a thousand and `1,5` one and a half; None if it is no number.

    Raises ValueError where semicolons part the cells, and `1.000` could be either.
    """
    plain = normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip()
    if separator == ";" and _has_three_decimals(plain):
        raise ValueError(f"{text} may be thousands or a fraction")
    plain = re.sub("[, ]", "", plain) if _is_grouped(plain) else plain.replace(",", ".")
    return float(plain) if _is_plain(plain) else None


def name_key(name: str) -> str:
    """A name without what people vary: letter case, width, padding, a byte-order mark."""
    return normalize("NFKC", name).replace("\ufeff", "").strip().casefold()
