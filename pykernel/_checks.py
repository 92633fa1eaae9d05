"""Checks of the settings that users pass."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any


def require_count(name: str, value: Any, least: int = 1) -> int:
    """`value` as an int, if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def require_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def require_collection(name: str, value: Any) -> None:
    """A setting is read at each `fit`, `clone` and `save`, so an iterator would be found empty."""
    if isinstance(value, str):
        raise TypeError(f"{name} must be a list, not one str")
    if value is not None and not hasattr(value, "__len__"):
        raise TypeError(f"{name} must be a list or a set, not a {type(value).__name__}")


def require_positive(name: str, value: Any) -> float:
    if not hasattr(value, "__float__") or not 0 < value < float("inf"):
        raise ValueError(f"{name} must be a positive number, not {value!r}")
    return float(value)


def require_not_negative(name: str, value: Any) -> float:
    if not hasattr(value, "__float__") or not 0 <= value < float("inf"):
        raise ValueError(f"{name} must be a number of at least 0, not {value!r}")
    return float(value)
