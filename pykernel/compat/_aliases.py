"""Makes other code's imports find the drop-ins."""

import importlib
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

PACKAGES = "jieba", "pycrfsuite", "sklearn_crfsuite", "hmmlearn", "sparse_dot_topn"
_PREFIX = "pykernel.compat."  # of a drop-in's own name

# For each package that stands aside, those of its real modules that have been imported.
_displaced: dict[str, dict[str, ModuleType]] = {}


def install(*packages: str) -> None:
    """From now on, importing one of these packages anywhere in the process gives its drop-in.

    Call it before the imports: a module that already holds the original keeps it, and that draws a
    warning.

    Parameters
    ----------
    *packages : str
        Import names, such as "jieba". By default they are all that have a drop-in, but for
        scikit-learn, whose own code must keep its own classes.
    """
    unknown = set(packages).difference(PACKAGES)
    if unknown:
        raise ValueError(f"there is no drop-in for {unknown.pop()!r}, only {', '.join(PACKAGES)}")
    if _AliasFinder not in sys.meta_path:
        sys.meta_path.insert(0, _AliasFinder)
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
        return _import(name)
    if name in _displaced[package]:
        return _displaced[package][name]
    with _restored(package):
        return _import(name)


def find_original(name: str) -> ModuleSpec | None:
    """Where the real module is, if it is installed. Nothing is imported."""
    return _find(name, None)


def _import(name: str) -> ModuleType:
    """Keeps the log level that the user chose, which jieba resets as it is imported."""
    package = name.partition(".")[0]
    if package in sys.modules:
        return importlib.import_module(name)
    import logging  # too slow to import at the start

    logger = logging.getLogger(package)
    level = logger.level
    try:
        return importlib.import_module(name)
    finally:
        if level != logging.NOTSET:
            logger.setLevel(level)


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


def _find(name: str, folders: list[str] | None) -> ModuleSpec | None:
    """Finds a module in these folders, or else on `sys.path`, without importing its parents."""
    first, _, rest = name.partition(".")
    spec = PathFinder.find_spec(first, folders)
    if spec is None:
        return None
    if rest:
        return _find(rest, list(spec.submodule_search_locations or []))
    return spec if spec.origin else None  # a mere folder has no origin


def _find_drop_in(name: str) -> ModuleSpec | None:
    return _find(name, [os.path.dirname(__file__)])  # noqa: PTH120


def _renamed(spec: ModuleSpec, name: str, loader: type[SourceFileLoader]) -> ModuleSpec:
    """A spec for the same files under another name."""
    assert spec.origin is not None
    renamed = ModuleSpec(name, loader(name, spec.origin), origin=spec.origin)
    renamed.submodule_search_locations = spec.submodule_search_locations
    renamed.has_location = True
    return renamed


def _expose(package: str) -> None:
    """Enters the drop-in's loaded modules in `sys.modules` under the original's names.

    All at once, because importing `jieba.analyse.textrank` later would bind that module over the
    function of the same name.
    """
    for own_name, module in list(sys.modules.items()):
        name = own_name.removeprefix(_PREFIX)
        if name.partition(".")[0] == package and name not in sys.modules:
            sys.modules[name] = module
            _relocate(module, name)


def _relocate(module: ModuleType, name: str) -> None:
    """Gives a package's drop-in the original's folder, where other code looks for data files."""
    original = find_original(name)
    if original is None or original.submodule_search_locations is None:
        return
    module.__spec__ = _renamed(original, module.__name__, SourceFileLoader)
    module.__loader__ = module.__spec__.loader  # type: ignore[assignment]
    module.__file__ = original.origin
    module.__path__ = original.submodule_search_locations


class _AliasFinder:
    """Answers for the displaced packages' names, and for the drop-ins' own."""

    @staticmethod
    def find_spec(fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        name = fullname.removeprefix(_PREFIX)
        package = name.partition(".")[0]
        if package not in PACKAGES:
            return None
        drop_in = _find_drop_in(name)
        if drop_in is not None and name != fullname:
            # Python's own finder would search the parent's `__path__`, which may be relocated.
            return _renamed(drop_in, fullname, SourceFileLoader)
        spec = find_original(name) or drop_in
        if spec is None or package not in _displaced:
            return None
        return _renamed(spec, fullname, _AliasLoader)


class _AliasLoader(SourceFileLoader):
    """Imports the drop-in, or the original where there is none.

    What it inherits reads the original's files, for `pkgutil` and `runpy`.
    """

    def exec_module(self, module: ModuleType) -> None:
        name = self.name.removeprefix(_PREFIX)
        if _find_drop_in(name) is None:
            sys.modules[self.name] = import_original(name)
        else:
            sys.modules[name] = importlib.import_module(_PREFIX + name)
            _relocate(sys.modules[name], name)
            _expose(name.partition(".")[0])
