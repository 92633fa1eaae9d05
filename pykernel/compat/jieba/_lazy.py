"""Attributes that are computed when first read."""

from collections.abc import Callable


class lazy_attribute[Owner, T]:
    """`functools.cached_property`, but of two threads' values it keeps the first."""

    def __init__(self, compute: Callable[[Owner], T]) -> None:
        self._compute = compute

    def __get__(self, instance: Owner | None, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        # Of two threads that get here, the later must not replace what the first has edited.
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
