"""Features that are read once and used often."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pykernel import _core
from pykernel.sequence.crf_tagger import decode_names


class ItemSequence(_core.Items):
    """A sequence's features, in any form that `Trainer.append` takes."""

    def items(self) -> list[dict[str, float]]:
        rows = _core.ItemRows()
        rows.append(self, len(self), False)
        return [dict(step) for step in named_steps(rows)]

    def __repr__(self) -> str:
        return f"<ItemSequence of size {len(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        rows = _core.ItemRows()
        rows.append(self, len(self), False)
        return type(self), ([*map(summed, named_steps(rows))],)


def named_steps(rows: _core.ItemRows) -> Iterator[list[tuple[str, float]]]:
    """Each step's (name, value) pairs."""
    tables = rows.names()
    matrix = rows.matrix()
    names = decode_names(tables["names"], tables["name_ends"])
    for start, end in pairwise(matrix.indptr.tolist()):
        columns, values = matrix.indices[start:end], matrix.data[start:end]
        yield [(names[column], value) for column, value in zip(columns, values, strict=True)]


def summed(step: list[tuple[str, float]]) -> dict[str, float]:
    """A name that comes twice counts twice."""
    sums: dict[str, float] = {}
    for name, value in step:
        sums[name] = sums.get(name, 0) + value
    return sums
