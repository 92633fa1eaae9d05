"""When Baum-Welch stops."""

import logging
import sys
from collections import deque

log = logging.getLogger("hmmlearn.base")

# EM never lowers the log likelihood, but a fall this small is put down to rounding.
_ROUNDING = sys.float_info.epsilon**0.5


class ConvergenceMonitor:
    """Follows the log likelihood over the iterations of `fit`.

    Parameters
    ----------
    tol : float
        A gain below this is convergence.
    n_iter : int
        So is reaching this many iterations.
    verbose : bool
        Print each iteration to standard error.

    Attributes
    ----------
    history : deque of float
        Each iteration's log likelihood.
    iter : int
        The number of iterations so far.

    Examples
    --------
    >>> monitor = ConvergenceMonitor(tol=0.1, n_iter=10, verbose=False)
    >>> monitor.report(-5.0)
    >>> monitor.report(-4.99)
    >>> monitor.converged
    True
    """

    def __init__(self, tol: float, n_iter: int, verbose: bool) -> None:
        self.tol = tol
        self.n_iter = n_iter
        self.verbose = verbose
        self.history: deque[float] = deque()
        self.iter = 0

    def report(self, log_prob: float) -> None:
        """Record an iteration, and warn if it made the model worse.

        Parameters
        ----------
        log_prob : float
            The log likelihood that its E-step found.
        """
        gain = log_prob - self.history[-1] if self.history else float("nan")
        self.history.append(log_prob)
        self.iter += 1
        if self.verbose:
            print(f"{self.iter:10d} {log_prob:16.8f} {gain:+16.8f}", file=sys.stderr)
        if gain < -_ROUNDING:
            log.warning("Model is not converging: the log likelihood fell by %s", -gain)

    @property
    def converged(self) -> bool:
        """Whether the last gain was below `tol`, or the iterations are used up."""
        stalled = len(self.history) > 1 and self.history[-1] - self.history[-2] < self.tol
        return stalled or self.iter == self.n_iter

    def _reset(self) -> None:
        self.history.clear()
        self.iter = 0

    def __repr__(self) -> str:
        fields = vars(self) | {"history": list(self.history)}
        lines = "".join(f"    {name}={value},\n" for name, value in sorted(fields.items()))
        return f"{type(self).__name__}(\n{lines})"
