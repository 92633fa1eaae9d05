"""The log likelihood of each step under each state, for hmmlearn's kinds of emission."""

import numpy as np
from scipy.special import gammaln, xlogy

from pykernel import _arrays
from pykernel._types import Doubles

LOG_TAU = np.log(2 * np.pi)


def gaussian(X: Doubles, means: Doubles, covariances: Doubles, kind: str) -> Doubles:
    """Raises LinAlgError, which is a ValueError, if a covariance is not positive definite."""
    count, size = np.shape(means)
    if kind in ("full", "tied"):
        factors = np.linalg.cholesky(np.broadcast_to(covariances, (count, size, size)))
        whiteners = np.linalg.inv(factors)
        deviations = np.diagonal(factors, axis1=1, axis2=2)
    else:
        variances = np.broadcast_to(np.reshape(covariances, (count, -1)), (count, size))
        deviations = np.sqrt(np.maximum(variances, np.finfo(float).tiny))
        whiteners = 1 / deviations
    constants = -size * LOG_TAU / 2 - np.log(deviations).sum(axis=1)
    return _arrays.gaussian_log_densities(X, means, whiteners, constants)


def poisson(X: Doubles, rates: Doubles) -> Doubles:
    """Σ x · log λ - λ - log x!"""
    return np.asarray(_weighed_logs(X, rates) - np.sum(rates, axis=1) - _log_factorials(X))


def multinomial(X: Doubles, probabilities: Doubles) -> Doubles:
    """log n! + Σ x · log p - log x!"""
    trials = X.sum(axis=1, keepdims=True)
    return np.asarray(
        _log_factorials(trials) + _weighed_logs(X, probabilities) - _log_factorials(X)
    )


def are_counts(X: Doubles) -> bool:
    return X.dtype.kind in "iu" and bool(X.min() >= 0)


def _weighed_logs(X: Doubles, table: Doubles) -> Doubles:
    """(steps, states): Σ x · log value, in which 0 · log 0 is 0."""
    if np.min(table) > 0:
        return np.asarray(X.astype(float) @ np.log(table).T)
    return np.stack([xlogy(X, row).sum(axis=1) for row in table], axis=1)


def _log_factorials(X: Doubles) -> Doubles:
    """(steps, 1): Σ log x!. Counts repeat, so a table of them is quicker."""
    largest = int(X.max())
    if largest < X.size:
        logs = gammaln(np.arange(largest + 1) + 1).take(X.astype(np.intp, copy=False))
    else:
        logs = gammaln(X + 1.0)
    return np.asarray(logs @ np.ones((X.shape[1], 1)))
