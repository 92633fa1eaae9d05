"""Working through a wide table in bounded memory."""

from collections.abc import Iterator

CELLS = 1 << 19  # in one batch: its doubles then stay in the cache


def batches(n_rows: int, width: int) -> Iterator[slice]:
    """Runs of rows, in order. A table with no rows has one, which is empty."""
    step = max(CELLS // max(width, 1), 1)
    for first in range(0, max(n_rows, 1), step):
        yield slice(first, min(first + step, n_rows))
