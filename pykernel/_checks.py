"""Checks of the settings that users pass."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


def require_count(name: str, value: object, least: int = 1) -> int:
    """`value` as an int, if it is a whole number of at least `least`."""
    if hasattr(value, "__index__") and not isinstance(value, bool):
        count: int = value.__index__()
        if count >= least:
            return count
    raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def require_collection(name: str, value: object) -> None:
    """A setting is read at each `fit`, `clone` and `save`, so an iterator would be found empty."""
    if isinstance(value, str):
        raise TypeError(f"{name} must be a list, not one str")
    if value is not None and not hasattr(value, "__len__"):
        raise TypeError(f"{name} must be a list or a set, not a {type(value).__name__}")


def require_positive(name: str, value: object) -> float:
    number = _as_float(value)
    if not 0 < number < float("inf"):
        raise ValueError(f"{name} must be a positive number, not {value!r}")
    return number


def require_not_negative(name: str, value: object) -> float:
    number = _as_float(value)
    if not 0 <= number < float("inf"):
        raise ValueError(f"{name} must be a number of at least 0, not {value!r}")
    return number


def require_share(name: str, value: object) -> float:
    number = _as_float(value)
    if not 0 <= number <= 1:
        raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}")
    return number


def _as_float(value: object) -> float:
    """NaN for what is no number, such as the str "1"."""
    if hasattr(value, "__float__") and not isinstance(value, str):
        return float(value)
    return float("nan")
