"""Reaching the packages that the drop-ins stand in for."""

import importlib
from collections.abc import Callable
from typing import Any

DISTRIBUTIONS = {"pycrfsuite": "python-crfsuite", "sklearn_crfsuite": "sklearn-crfsuite"}


def upstream(module: str, need: str) -> Any:
    """The real module. `need` says what pykernel wants it for."""
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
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
        return getattr(upstream(module, name), name)

    return find
