from collections.abc import Iterable
from typing import Any


def flatten(y: Iterable[Iterable[Any]]) -> list[Any]:
    """All the sequences' labels, in one list."""
    return [label for labels in y for label in labels]
