"""What makes a module of the drop-in behave as jieba's, where users reach into that."""

from __future__ import annotations

import importlib
import sys
from types import ModuleType

from pykernel.compat._upstream import passing_through

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Callable, Collection, Mapping
    from typing import Any


def stand_in(
    module: str,
    own: Collection[str] = (),
    patterns: Mapping[str, Callable[[re.Pattern[str]], None]] | None = None,
) -> None:
    """Names that `module` lacks are jieba's, but for its `own` submodules.

    People change how jieba cuts by assigning to its regular expressions. Each of `patterns` takes
    such an assignment, and any other is refused, since it would have no effect.
    """
    find_upstream = passing_through(module.removeprefix("pykernel.compat."))

    class Module(ModuleType):
        def __setattr__(self, name: str, value: Any) -> None:
            if patterns and name in patterns:
                patterns[name](value)
            elif name.startswith("re_"):
                raise NotImplementedError(f"pykernel cannot follow a change of {name}: use jieba")
            super().__setattr__(name, value)

        def __delattr__(self, name: str) -> None:
            if patterns and name in patterns:
                patterns[name](find_upstream(name))
            super().__delattr__(name)

    def find(name: str) -> Any:
        return importlib.import_module(f"{module}.{name}") if name in own else find_upstream(name)

    vars(sys.modules[module])["__getattr__"] = find
    sys.modules[module].__class__ = Module
