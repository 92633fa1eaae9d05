"""What the scores share."""

from collections.abc import Iterable


def flatten[T](y: Iterable[Iterable[T]]) -> list[T]:
    """Join sequences end to end.

    Parameters
    ----------
    y : iterable of iterables
        Each sequence's labels.

    Returns
    -------
    list
        All the labels, in their order.
    """
    return [label for labels in y for label in labels]
