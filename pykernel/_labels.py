"""Labels as class numbers. No two labels that differ become one class."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from enum import Enum
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from pykernel import _core
from pykernel._types import Classes, Label, LabelArray

_LISTS = (list, tuple, set, frozenset, np.ndarray)


def plain_label(label: object) -> Label:
    """A member of an Enum as its value, and a NumPy scalar or a kind of str as Python's own."""
    if isinstance(label, Enum):
        label = label.value
    if isinstance(label, str):
        return str.__str__(label)
    # `encode_labels` refuses any other type, once it has seen them all.
    return cast(Label, label.item() if isinstance(label, np.generic) else label)


def plain_labels(labels: Iterable[object]) -> list[Label]:
    """The `plain_label` of each, from any sequence or column. None may be missing."""
    _require_rows(labels)
    given = list(_core.plain_column(labels))
    if set(map(type, given)) <= {str, int, bool}:
        return cast(list[Label], given)
    for row, label in enumerate(given):
        if _core.is_missing(label):
            raise ValueError(f"labels must have none missing, but label {row} is {label}")
    return [plain_label(label) for label in given]


def encode_labels(labels: Iterable[object], count: int) -> tuple[LabelArray, Classes]:
    """The sorted classes, and each of `count` labels as an index into them."""
    if type(labels) is np.ndarray and labels.dtype.kind in "biuSU":
        _require_one_a_row(labels.shape, count)
        classes, numbers = np.unique(labels, return_inverse=True)
        return classes, numbers.astype(np.int32)

    values = plain_labels(labels)
    _require_one_a_row(labels.shape if isinstance(labels, np.ndarray) else (len(values),), count)
    _require_one_family(values)
    names = sorted(set(values))
    if any(isinstance(name, float) and not name.is_integer() for name in names):
        raise ValueError("labels must name classes, but some are fractional")
    number_of = {name: number for number, name in enumerate(names)}
    return label_array(names), np.fromiter(map(number_of.__getitem__, values), np.int32, count)


def label_sets(labels: Iterable[object]) -> tuple[Iterable[object], list[list[Label]] | None]:
    """The labels, to read again; and each text's distinct ones, if they come as lists."""
    if type(labels) is np.ndarray and labels.dtype != object:
        return labels, None
    _require_rows(labels)
    given = list(_core.plain_column(labels))
    if not any(issubclass(each, _LISTS) for each in set(map(type, given))):
        return given, None
    lists = (each if isinstance(each, _LISTS) else [each] for each in given)
    return given, [list(dict.fromkeys(plain_labels([*each]))) for each in lists]


def label_array(labels: Sequence[object]) -> LabelArray:
    """Of objects, if NumPy's own types would drop a final NUL or round a large integer."""
    typed = np.array(labels)
    return typed if typed.tolist() == list(labels) else np.array(labels, object)


def _require_rows(labels: Iterable[object]) -> None:
    if isinstance(labels, Set | Mapping) and not isinstance(labels, type({}.keys())):
        raise TypeError(f"labels must be in the order of the rows, not a {type(labels).__name__}")
    if hasattr(labels, "columns"):
        raise TypeError("expected a list of labels, not a table: pass its label column")


def _require_one_a_row(shape: tuple[int, ...], count: int) -> None:
    if shape != (count,):
        raise ValueError(f"expected {count} labels, one a row, but their shape is {shape}")


def _require_one_family(labels: Collection[object]) -> None:
    types = set(map(type, labels))
    if not (types <= {str} or all(issubclass(each, int | float) for each in types)):
        names = " and ".join(sorted(each.__name__ for each in types))
        raise ValueError(f"labels must be all str or all numbers, not {names}")


def accuracy(
    predicted: LabelArray, labels: Iterable[object], sample_weight: ArrayLike | None
) -> float:
    """The share of the labels, or of their weight, that was predicted rightly."""
    truth = plain_labels(labels)
    if len(truth) != len(predicted):
        raise ValueError(f"there are {len(predicted)} texts but {len(truth)} labels")
    if not truth:
        raise ValueError("there are no texts to score")
    answers = predicted.tolist()
    if isinstance(answers[0], str) != isinstance(truth[0], str):
        raise ValueError(f"the model answers with labels such as {answers[0]!r}, not {truth[0]!r}")
    right = [answer == label for answer, label in zip(answers, truth, strict=True)]
    weights = None if sample_weight is None else np.asarray(sample_weight, float)
    return float(np.average(right, weights=weights))


def from_json(value: object) -> object:
    """Labels as they were before saving, which turned their tuples into lists."""
    return tuple(map(from_json, value)) if isinstance(value, list) else value


def likeliest[T](labels: Sequence[T], probabilities: list[float]) -> tuple[T, float]:
    """A label and its probability. A tie goes to the first."""
    best = max(probabilities)
    return labels[probabilities.index(best)], best
