"""What makes a module of the drop-in behave as jieba's, where users reach into that."""

from __future__ import annotations

import functools
import importlib
import sys
from types import ModuleType

from pykernel.compat._upstream import passing_through

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping
    from typing import Any, NoReturn

# The HMMs' probabilities, which pykernel reads from jieba's files and not from these dicts.
_TABLES = "start_P", "trans_P", "emit_P", "char_state_tab_P", "PrevStatus"
# With the regular expressions, what jieba looks up as it works and pykernel does not.
_FIXED = *_TABLES, "MIN_FLOAT", "viterbi", "DEFAULT_DICT_NAME", "DEFAULT_IDF"


def stand_in(
    module: str,
    own: Collection[str] = (),
    setters: Mapping[str, Callable[[Any], object]] | None = None,
) -> None:
    """Names that `module` lacks are jieba's, but for its `own` submodules.

    People change how jieba cuts by assigning to its globals. Each of `setters` takes such an
    assignment, and may return what to keep in its place. One that would have no effect is refused.
    """
    original = module.removeprefix("pykernel.compat.")
    find_upstream = passing_through(original)

    class Module(ModuleType):
        def __setattr__(self, name: str, value: object) -> None:
            if isinstance(value, ModuleType) and value.__name__ == f"{original}.{name}":
                return  # `import` binds jieba's submodule, where jieba may keep a function
            if setters and name in setters:
                kept = setters[name](value)
                value = value if kept is None else kept
            elif name.startswith("re_") or name in _FIXED:
                _refuse(name)
            super().__setattr__(name, value)

        def __delattr__(self, name: str) -> None:
            if setters and name in setters:
                setters[name](find_upstream(name))
            super().__delattr__(name)

    @functools.cache
    def find_table(name: str) -> _FixedTable:
        return _FixedTable(find_upstream(name))

    def find(name: str) -> Any:
        if name in own:
            is_installed = sys.modules.get(original) is sys.modules[module]
            return importlib.import_module(f"{original if is_installed else module}.{name}")
        if name == "jieba":  # jieba's submodules hold it, and the real one has other words
            return sys.modules[__package__]
        return find_table(name) if name in _TABLES else find_upstream(name)

    vars(sys.modules[module])["__getattr__"] = find
    sys.modules[module].__class__ = Module


def _refuse(what: str) -> NoReturn:
    raise NotImplementedError(f"pykernel cannot follow a change of {what}: use jieba")


class _FixedTable(dict[object, object]):
    """A copy of nested dicts that refuses edits. Its own copies are plain dicts."""

    def __init__(self, table: dict[object, object]) -> None:
        super().__init__(
            (key, _FixedTable(value) if isinstance(value, dict) else value)
            for key, value in table.items()
        )

    def __reduce__(self) -> tuple[type, tuple[dict[object, object]]]:
        return dict, (dict(self),)

    def _edit(self, *args: object, **options: object) -> NoReturn:
        _refuse("an HMM's table")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _edit
