import logging
import sys
from collections import deque

log = logging.getLogger("hmmlearn.base")


class ConvergenceMonitor:
    """Follows the log likelihood over the iterations of `fit`."""

    def __init__(self, tol: float, n_iter: int, verbose: bool) -> None:
        self.tol, self.n_iter, self.verbose = tol, n_iter, verbose
        self.history: deque[float] = deque()
        self.iter = 0

    def report(self, log_prob: float) -> None:
        gain = log_prob - self.history[-1] if self.history else float("nan")
        self.history.append(log_prob)
        self.iter += 1
        if self.verbose:
            print(f"{self.iter:10d} {log_prob:16.8f} {gain:+16.8f}", file=sys.stderr)
        if gain < -(sys.float_info.epsilon**0.5):
            log.warning("Model is not converging: the log likelihood fell by %s", -gain)

    @property
    def converged(self) -> bool:
        stalled = len(self.history) > 1 and self.history[-1] - self.history[-2] < self.tol
        return stalled or self.iter == self.n_iter

    def _reset(self) -> None:
        self.history.clear()
        self.iter = 0

    def __repr__(self) -> str:
        fields = sorted((vars(self) | {"history": list(self.history)}).items())
        lines = "".join(f"    {name}={value},\n" for name, value in fields)
        return f"{type(self).__name__}(\n{lines})"
