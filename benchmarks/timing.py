"""Timing outside pytest-benchmark, where one cell holds two times."""

import timeit
from collections.abc import Callable


def quickest(run: Callable[[], object], setup: Callable[[], object] | str = "pass") -> float:
    """Of three runs, or of fewer if they are long."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 3:
        times.append(timeit.timeit(run, setup, number=1))
    return min(times)
