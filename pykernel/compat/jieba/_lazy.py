"""Attributes that are computed when first read."""

from collections.abc import Callable
from typing import Generic, TypeVar

Owner = TypeVar("Owner")
T = TypeVar("T")


class lazy_attribute(Generic[Owner, T]):
    """`functools.cached_property` without Python 3.11's lock, which a fork can leave held."""

    def __init__(self, compute: Callable[[Owner], T]) -> None:
        self._compute = compute

    def __get__(self, instance: Owner | None, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        # Of two threads that get here, the later must not replace what the first has edited.
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
