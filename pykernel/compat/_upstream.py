"""Reaching the packages that the drop-ins stand in for."""

from __future__ import annotations

from contextlib import suppress

from pykernel.compat._aliases import import_original

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

DISTRIBUTIONS = {
    "pycrfsuite": "python-crfsuite",
    "sklearn_crfsuite": "sklearn-crfsuite",
    "sparse_dot_topn": "sparse-dot-topn",
}


def upstream(module: str, need: str) -> ModuleType:
    """The real module. `need` says what pykernel wants it for."""
    package = module.partition(".")[0]
    try:
        return import_original(module)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        name = DISTRIBUTIONS.get(package, package)
        raise ModuleNotFoundError(f"pykernel leaves {need} to {name}: pip install {name}") from None


def passing_through(module: str) -> Callable[[str], Any]:
    """A `__getattr__` that looks in the real module."""

    def find(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        original = upstream(module, name)
        if not hasattr(original, name) and hasattr(original, "__path__"):
            with suppress(ImportError):
                return import_original(f"{module}.{name}")
        return getattr(original, name)

    return find
