"""Numba, for the kernels that run only while fitting."""

from collections.abc import Callable
from contextlib import suppress
from typing import cast

import numba
from numba.core.caching import FunctionCache


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """A cache that is damaged, or cannot be written, costs a compilation and nothing else."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle may raise anything
            with suppress(OSError):
                self.flush()  # so that the next save can mend it
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, and cache the result where that is possible."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # no folder is writable
        # As `cache=True` would, with Numba's own. It has no public way to give another.
        compiled._cache = _OptionalCache(function)  # type: ignore[attr-defined]  # noqa: SLF001
    return cast(Callable[P, R], compiled)
