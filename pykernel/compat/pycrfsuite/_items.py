"""Features that are read once and used often."""

from collections.abc import Iterable, Iterator
from inspect import Parameter, Signature
from itertools import pairwise
from typing import Self

from pykernel import _core
from pykernel.sequence.crf_tagger import decode_names

# A sequence's steps, each with its features' names or a dict of their values.
type Steps = Iterable[Iterable[object]] | _core.Items


class ItemSequence(_core.Items):
    """A sequence's features, read once so that each later use is quicker.

    Parameters
    ----------
    sequence : iterable or ItemSequence
        For each step, a list of names, which each have the value 1, or a dict. In a dict a number
        or a bool is the key's value; a str, or the names in a list, set or dict, are joined to the
        key by a colon.

    Examples
    --------
    >>> ItemSequence([{"word": "好", "length": 1}, ["end"]]).items()
    [{'word:好': 1.0, 'length': 1.0}, {'end': 1.0}]
    """

    # The compiled constructor has none for `help`, and an `__init__` would slow every call.
    __signature__ = Signature([Parameter("sequence", Parameter.POSITIONAL_OR_KEYWORD)])

    def items(self) -> list[dict[str, float]]:
        """Show the features as the model sees them.

        Returns
        -------
        list of dict of str to float
            Each step's names and values, with nothing nested.
        """
        return [dict(step) for step in self._named_steps()]

    def __repr__(self) -> str:
        return f"<ItemSequence of size {len(self)}>"

    def __reduce__(self) -> tuple[type[Self], tuple[list[dict[str, float]]]]:
        steps = [summed(step) for step in self._named_steps()]
        return type(self), (steps,)

    def _named_steps(self) -> Iterator[list[tuple[str, float]]]:
        rows = _core.ItemRows()
        rows.append(self, len(self), False)
        return named_steps(rows)


def named_steps(rows: _core.ItemRows) -> Iterator[list[tuple[str, float]]]:
    """Each step's (name, value) pairs."""
    tables = rows.names()
    matrix = rows.matrix()
    names = decode_names(tables["names"], tables["name_ends"])
    for start, end in pairwise(matrix.indptr.tolist()):
        columns = matrix.indices[start:end]
        values = matrix.data[start:end]
        yield [(names[column], value) for column, value in zip(columns, values, strict=True)]


def summed(step: list[tuple[str, float]]) -> dict[str, float]:
    """A name that comes twice counts twice."""
    sums: dict[str, float] = {}
    for name, value in step:
        sums[name] = sums.get(name, 0) + value
    return sums
