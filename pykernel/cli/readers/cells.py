"""Typed values, from workbooks and JSON, as the text that a CSV file would hold."""

import math


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(value).removesuffix(".0")
