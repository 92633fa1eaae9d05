"""How many threads `n_jobs=-1` stands for."""

import functools
import os


def usable_cores() -> int:
    """The cores that this process may use, given its affinity and its container's quota."""
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return _count_cores(len(allowed))


@functools.cache
def _count_cores(n_allowed: int) -> int:
    """Reading the quota takes longer than a small batch, so it is read once for each affinity."""
    import joblib

    return int(joblib.cpu_count())
