"""Makes other code's imports find the drop-ins."""

import importlib
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType

PACKAGES = "jieba", "pycrfsuite", "sklearn_crfsuite", "hmmlearn", "sparse_dot_topn"

# For each package that stands aside, those of its real modules that have been imported.
_displaced: dict[str, dict[str, ModuleType]] = {}


def install(*packages: str) -> None:
    """From now on, importing one of these packages anywhere in the process gives its drop-in.

    By default they are all that have one, but for scikit-learn. Call it before the imports: a
    module that already holds the original keeps it, and that draws a warning.
    """
    if unknown := set(packages).difference(PACKAGES):
        raise ValueError(f"there is no drop-in for {unknown.pop()!r}, only {', '.join(PACKAGES)}")
    if _Aliases not in sys.meta_path:
        sys.meta_path.insert(0, _Aliases)
    for package in packages or PACKAGES:
        if package in _displaced:
            continue
        if package in sys.modules:
            message = f"{package} is already imported: code that holds it will not be accelerated"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        _displaced[package] = _withdraw(package)


def import_original(name: str) -> ModuleType:
    """The real module, whether or not `install` has displaced it."""
    package = name.partition(".")[0]
    if package not in _displaced:
        return importlib.import_module(name)
    if name in _displaced[package]:
        return _displaced[package][name]
    with _restored(package):
        return importlib.import_module(name)


@contextmanager
def _restored(package: str) -> Iterator[None]:
    aliases = _withdraw(package)
    sys.modules.update(_displaced.pop(package))
    try:
        yield
    finally:
        _displaced[package] = _withdraw(package)
        sys.modules.update(aliases)


def _withdraw(package: str) -> dict[str, ModuleType]:
    names = [name for name in list(sys.modules) if name.partition(".")[0] == package]
    return {name: sys.modules.pop(name) for name in names}


class _Aliases:
    """A finder and loader. A submodule that the drop-in lacks is the original's."""

    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, cls) if name.partition(".")[0] in _displaced else None  # type: ignore[arg-type]

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(placeholder: ModuleType) -> None:
        name = placeholder.__name__
        try:
            module = importlib.import_module(f"{__package__}.{name}")
        except ModuleNotFoundError as error:
            if error.name != f"{__package__}.{name}":
                raise
            module = import_original(name)
        sys.modules[name] = module
