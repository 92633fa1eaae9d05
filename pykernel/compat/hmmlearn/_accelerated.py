"""hmmlearn's other models, as subclasses that take all the sequences in one call of the kernels.

Their settings, first guesses, M-steps and samples stay hmmlearn's own. So does any call that the
kernels refuse, such as one on an impossible sequence, and any by a subclass that changes a step.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy
from sklearn.utils.validation import check_array, check_is_fitted

from pykernel import _arrays
from pykernel._types import Doubles, Indices
from pykernel.compat._upstream import upstream
from pykernel.compat.hmmlearn import _densities
from pykernel.sequence.lattice import Scores, as_lengths, require_paths

if TYPE_CHECKING:
    from hmmlearn import base as original_base
    from hmmlearn import hmm as original
else:
    original = upstream("hmmlearn.hmm", "the settings of this model")
    original_base = upstream("hmmlearn.base", "the settings of this model")

type Statistics = dict[str, Doubles]  # hmmlearn's

# hmmlearn calls these for each sequence.
_HOOKS = (
    "_compute_likelihood _compute_log_likelihood _compute_log_weighted_gaussian_densities "
    "_accumulate_sufficient_statistics _accumulate_sufficient_statistics_log "
    "_accumulate_sufficient_statistics_scaling _compute_posteriors_log _compute_posteriors_scaling "
    "_fit_log _fit_scaling _score_log _score_scaling _decode_viterbi _decode_map"
).split()
BLOCK = 8192  # steps whose statistics are summed at once. It bounds the memory.
LOWEST_LOG = np.log(1e-300)  # of a likelihood that hmmlearn's scaling accepts


class OnOurLattice(original_base.BaseHMM):  # type: ignore[misc]
    _is_accelerated: ClassVar[bool] = True

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        others = (each for each in cls.__mro__ if not each.__module__.startswith("hmmlearn."))
        cls._is_accelerated = all(vars(each).keys().isdisjoint(_HOOKS) for each in others)

    def _log_likelihoods(self, X: Doubles) -> Doubles:
        """(steps, states). A ValueError leaves the call to hmmlearn."""
        raise NotImplementedError

    def _add_emission_statistics(self, stats: Statistics, X: Doubles, posteriors: Doubles) -> None:
        # A lattice of one step has no transitions, so hmmlearn adds just what the emissions need.
        self._accumulate_sufficient_statistics(stats, X, posteriors[:1], posteriors, None, None)

    def _scores(self, X: Doubles, lengths: ArrayLike | None) -> Scores:
        if not self._is_accelerated or self.implementation not in ("log", "scaling"):
            raise ValueError("this is for hmmlearn")
        # Close paths are told apart by the last bit, so these use hmmlearn's logarithm, C's.
        transitions = np.asarray(xlogy(1.0, self.transmat_))
        start = np.asarray(xlogy(1.0, self.startprob_))
        logs = self._log_likelihoods(X)
        may_underflow = self.implementation == "scaling" and logs.min() < LOWEST_LOG
        if may_underflow and logs.max(axis=1).min() < LOWEST_LOG:
            raise ValueError("this is for hmmlearn, whose scaling reports an underflow")
        return Scores(logs, transitions, start, None, as_lengths(lengths, len(X)))

    def _checked_scores(self, X: ArrayLike, lengths: ArrayLike | None) -> Scores:
        if not hasattr(self, "startprob_"):
            check_is_fitted(self, "startprob_")
        self._check()
        # scikit-learn's check takes longer than a short sequence. The kernels refuse NaN.
        is_plain = type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "iuf"
        return self._scores(X if is_plain else check_array(X), lengths)  # type: ignore[arg-type]

    def _check_sum_1(self, name: str) -> None:
        if not abs(getattr(self, name).sum(axis=-1) - 1).max() < 1e-8:
            super()._check_sum_1(name)

    def _score(
        self, X: ArrayLike, lengths: ArrayLike | None = None, *, compute_posteriors: bool
    ) -> tuple[float, Doubles]:
        with suppress(ValueError):
            scores = self._checked_scores(X, lengths)
            posteriors, log_z = _arrays.forward_backward(scores, compute_posteriors, 1)
            require_paths(log_z)
            return float(log_z.sum()), np.asarray(posteriors, np.float64)
        found: tuple[float, Doubles] = super()._score(
            X, lengths, compute_posteriors=compute_posteriors
        )
        return found

    def decode(
        self, X: ArrayLike, lengths: ArrayLike | None = None, algorithm: str | None = None
    ) -> tuple[float, Indices]:
        with suppress(ValueError):
            if (algorithm or self.algorithm) == "viterbi":
                path, scores = _arrays.viterbi(self._checked_scores(X, lengths), True, 1)
                require_paths(scores)
                return float(scores.sum()), path.astype(np.intp)
            if (algorithm or self.algorithm) == "map" and self._is_accelerated:
                _, posteriors = self.score_samples(X, lengths)
                return posteriors.max(axis=1).sum(), posteriors.argmax(axis=1)
        found: tuple[float, Indices] = super().decode(X, lengths, algorithm)
        return found

    decode.__doc__ = original_base.BaseHMM.decode.__doc__

    def _do_estep(self, X: Doubles, lengths: ArrayLike | None) -> tuple[Statistics, float]:
        with suppress(ValueError):
            scores = self._scores(X, lengths)
            start, transitions, posteriors, log_z = _arrays.expected_counts(scores)
            require_paths(log_z)
            stats = self._initialize_sufficient_statistics()
            self._estep_begin()
            with np.errstate(under="ignore"):
                for steps in _blocks(len(X)):
                    self._add_emission_statistics(stats, X[steps], posteriors[steps])
            stats["nobs"] = len(log_z)
            stats["start"] = start * ("s" in self.params)
            stats["trans"] = transitions * ("t" in self.params)
            return stats, float(log_z.sum())
        found: tuple[Statistics, float] = super()._do_estep(X, lengths)
        return found


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, count, BLOCK))


class GaussianHMM(original.GaussianHMM, OnOurLattice):  # type: ignore[misc]
    """hmmlearn's GaussianHMM, with the same parameters and attributes, on pykernel's lattice."""

    def _log_likelihoods(self, X: Doubles) -> Doubles:
        return _densities.gaussian(X, self.means_, self._covars_, self.covariance_type)

    def _add_emission_statistics(self, stats: Statistics, X: Doubles, posteriors: Doubles) -> None:
        if "m" in self.params:
            stats["post"] += np.ones(len(X)) @ posteriors
            stats["obs"] += posteriors.T @ X
        if "c" in self.params and self.covariance_type in ("full", "tied"):
            stats["obs*obs.T"] += _scatters(X, posteriors)
        elif "c" in self.params:
            stats["obs**2"] += posteriors.T @ X**2


def _scatters(X: Doubles, weights: Doubles) -> Doubles:
    """(columns of weights, dimensions, dimensions): Σ weight · x · xᵀ"""
    by_dimension = np.ascontiguousarray(X.T)
    return np.array([(by_dimension * column) @ X for column in np.ascontiguousarray(weights.T)])


class GMMHMM(original.GMMHMM, OnOurLattice):  # type: ignore[misc]
    """hmmlearn's GMMHMM, with the same parameters and attributes, on pykernel's lattice."""

    def _mixtures(self, X: Doubles) -> Iterator[tuple[Doubles, Doubles]]:
        """For each state, its log likelihoods; and each component's share of them, by rows."""
        for means, covariances, weights in zip(
            self.means_, self.covars_, self.weights_, strict=True
        ):
            densities = _densities.gaussian(X, means, covariances, self.covariance_type)
            logs = np.add(densities.T, np.log(weights)[:, None], order="C")
            peaks = logs.max(axis=0)
            with np.errstate(under="ignore", invalid="ignore"):
                odds = np.exp(logs - peaks)
                totals = odds.sum(axis=0)
                shares = odds / totals
            yield peaks + np.log(totals), shares

    def _log_likelihoods(self, X: Doubles) -> Doubles:
        return np.stack([logs for logs, _ in self._mixtures(X)], axis=1)

    def _add_emission_statistics(self, stats: Statistics, X: Doubles, posteriors: Doubles) -> None:
        stats["post_sum"] += np.ones(len(X)) @ posteriors
        for state, (_, shares) in enumerate(self._mixtures(X)):
            weights = shares * posteriors[:, state]
            stats["post_mix_sum"][state] += weights.sum(axis=1)
            if "m" in self.params:
                stats["m_n"][state] += weights @ X
            if "c" in self.params:
                stats["c_n"][state] += self._spreads(X, self.means_[state], weights)

    def _spreads(self, X: Doubles, means: Doubles, weights: Doubles) -> Doubles:
        """One state's weighted squares about its components' means, shaped as its covariances."""
        offsets = ((X - mean, row) for mean, row in zip(means, weights, strict=True))
        if self.covariance_type in ("full", "tied"):
            scatters = np.array([_scatters(each, row[:, None])[0] for each, row in offsets])
            return np.asarray(scatters.sum(axis=0) if self.covariance_type == "tied" else scatters)
        squares = np.array([row @ each**2 for each, row in offsets])
        return np.asarray(squares.sum(axis=1) if self.covariance_type == "spherical" else squares)


class PoissonHMM(original.PoissonHMM, OnOurLattice):  # type: ignore[misc]
    """hmmlearn's PoissonHMM, with the same parameters and attributes, on pykernel's lattice."""

    def _log_likelihoods(self, X: Doubles) -> Doubles:
        if _densities.are_counts(X):
            return _densities.poisson(X, self.lambdas_)
        return np.asarray(self._compute_log_likelihood(X))


class MultinomialHMM(original.MultinomialHMM, OnOurLattice):  # type: ignore[misc]
    """hmmlearn's MultinomialHMM, with the same parameters and attributes, on pykernel's lattice."""

    def _log_likelihoods(self, X: Doubles) -> Doubles:
        if _densities.are_counts(X):
            return _densities.multinomial(X, self.emissionprob_)
        return np.asarray(self._compute_log_likelihood(X))
