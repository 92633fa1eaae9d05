"""hmmlearn's CategoricalHMM, with each batch or E-step as one call of the kernels."""

import warnings
from bisect import bisect_right
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import xlogy
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, check_random_state

from pykernel import _arrays
from pykernel._checks import require_choice
from pykernel.compat.hmmlearn._monitor import ConvergenceMonitor, log
from pykernel.sequence.lattice import Scores, as_lengths, require_paths
from pykernel.sequence.markov import Markov, are_probabilities, normalized, require_symbols

_PARTS = {"s": "startprob", "t": "transmat", "e": "emissionprob"}  # in Markov's order

# hmmlearn calls these for each sequence, and the kernels cannot.
_HOOKS = (
    "_compute_likelihood _compute_log_likelihood _initialize_sufficient_statistics "
    "_accumulate_sufficient_statistics _do_estep _do_mstep _generate_sample_from_state"
).split()


class CategoricalHMM(BaseEstimator):  # type: ignore[misc]
    """An HMM over the symbols 0 to n_features - 1. The parameters are hmmlearn's.

    Both values of `implementation` give the speed of "scaling" and the range of "log".
    """

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        *,
        emissionprob_prior: ArrayLike = 1.0,
        n_features: int | None = None,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = 10,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = "ste",
        implementation: str = "log",
    ) -> None:
        self.n_components = n_components
        self.startprob_prior = startprob_prior
        self.transmat_prior = transmat_prior
        self.emissionprob_prior = emissionprob_prior
        self.n_features = n_features
        self.algorithm = algorithm
        self.random_state = random_state
        self.n_iter = n_iter
        self.tol = tol
        self.verbose = verbose
        self.params = params
        self.init_params = init_params
        self.implementation = implementation
        self.monitor_ = ConvergenceMonitor(tol, n_iter, verbose)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if hooks := [name for name in _HOOKS if hasattr(cls, name)]:
            raise TypeError(f"pykernel would not call {hooks[0]}: subclass hmmlearn's own model")

    def fit(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Self:
        symbols, sizes = _read(X, lengths)
        self._init(symbols, sizes)
        model, symbols = self._check(), symbols.astype(np.int32)
        self.monitor_._reset()
        for _ in range(self.n_iter):
            counts, log_likelihood = model.expect(symbols, sizes)
            model = Markov(*map(self._maximize, _PARTS, counts, model))
            self.startprob_, self.transmat_, self.emissionprob_ = model
            self.monitor_.report(log_likelihood)
            if self.monitor_.converged:
                break
        return self

    def decode(
        self, X: ArrayLike, lengths: ArrayLike | None = None, algorithm: str | None = None
    ) -> tuple[float, NDArray[np.intp]]:
        algorithm = algorithm or self.algorithm
        require_choice("algorithm", algorithm, ("viterbi", "map"))
        if algorithm == "map":
            posteriors = self.predict_proba(X, lengths)
            return posteriors.max(axis=1).sum(), posteriors.argmax(axis=1)
        path, scores = _arrays.viterbi(self._scores(X, lengths), True, 1)
        return float(scores.sum()), path.astype(np.intp)

    def predict(self, X: ArrayLike, lengths: ArrayLike | None = None) -> NDArray[np.intp]:
        return self.decode(X, lengths)[1]

    def score_samples(
        self, X: ArrayLike, lengths: ArrayLike | None = None
    ) -> tuple[float, NDArray[np.float64]]:
        posteriors, scores = _arrays.forward_backward(self._scores(X, lengths), True, 1)
        require_paths(scores)
        return float(scores.sum()), posteriors

    def predict_proba(self, X: ArrayLike, lengths: ArrayLike | None = None) -> NDArray[np.float64]:
        return self.score_samples(X, lengths)[1]

    def score(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        return float(_arrays.forward_backward(self._scores(X, lengths), False, 1)[1].sum())

    def aic(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        return -2 * self.score(X, lengths) + 2 * self._free_parameters("ste")

    def bic(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        penalty = float(np.log(len(np.asarray(X))))
        return -2 * self.score(X, lengths) + penalty * self._free_parameters("ste")

    def sample(
        self, n_samples: int = 1, random_state: Any = None, currstate: int | None = None
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        start, transitions, emissions = (
            np.cumsum(part, axis=-1).tolist() for part in self._fitted()
        )
        random = check_random_state(self.random_state if random_state is None else random_state)
        steps = max(n_samples, 1)
        draws = iter(random.rand(2 * steps - (currstate is not None)).tolist())

        def draw(cumulative: list[float]) -> int:
            return bisect_right(cumulative, next(draws)) % len(cumulative)

        states, symbols = [draw(start) if currstate is None else currstate], []
        for step in range(steps):
            if step:
                states.append(draw(transitions[states[-1]]))
            symbols.append(draw(emissions[states[-1]]))
        return np.array(symbols)[:, None], np.array(states)

    def get_stationary_distribution(self) -> NDArray[np.float64]:
        check_is_fitted(self, "transmat_")
        values, vectors = np.linalg.eig(np.transpose(self.transmat_))
        leading = np.real_if_close(vectors[:, values.argmax()])
        return np.asarray(leading / leading.sum())

    def _init(self, X: NDArray[Any], lengths: ArrayLike | None = None) -> None:
        """Draws the same numbers as hmmlearn, so that a seed gives the same model."""
        self._check_and_set_n_features(X)
        states, random = self.n_components, check_random_state(self.random_state)
        for code, size in (("s", None), ("t", states)):
            if self._is_drawn(code):
                setattr(self, f"{_PARTS[code]}_", random.dirichlet([1 / states] * states, size))
        if isinstance(self.random_state, int | np.integer):
            random.seed(self.random_state)  # as a new generator would be, in a tenth of the time
        self.random_state = random
        if self._is_drawn("e"):
            self.emissionprob_ = normalized(self.random_state.rand(states, self.n_features))
        if X.size < (free := self._free_parameters(self.params)):
            log.warning("%d symbols are too few to fit %d free parameters", X.size, free)

    def _is_drawn(self, code: str) -> bool:
        given = hasattr(self, f"{_PARTS[code]}_")
        if given and code in self.init_params:
            log.warning("%s_ will be overwritten, since init_params has %r", _PARTS[code], code)
        return not given or code in self.init_params

    def _check_and_set_n_features(self, X: NDArray[Any]) -> None:
        _require_integers(X)
        width = max(int(X.max()), 0) + 1 if self.n_features is None else self.n_features
        require_symbols(X, width)
        self.n_features = width

    def _free_parameters(self, codes: str) -> int:
        states, symbols = self.n_components, self.n_features or 1
        sizes = {"s": states - 1, "t": states * (states - 1), "e": states * (symbols - 1)}
        return sum(sizes[code] for code in codes)

    def _maximize(self, code: str, counts: NDArray[Any], old: NDArray[Any]) -> NDArray[Any]:
        if code not in self.params:
            return old
        prior = getattr(self, f"{_PARTS[code]}_prior")
        if not isinstance(prior, float | int):
            counts, prior = counts + np.subtract(prior, 1), 1
        return _arrays.reestimate(counts, old, prior - 1, code != "e")

    def _check(self) -> Markov:
        self.startprob_, self.transmat_ = np.asarray(self.startprob_), np.asarray(self.transmat_)
        self.emissionprob_ = np.atleast_2d(self.emissionprob_)
        if self.n_features is None:
            self.n_features = self.emissionprob_.shape[1]
        require_choice("implementation", self.implementation, ("log", "scaling"))
        states, parts = self.n_components, (self.startprob_, self.transmat_, self.emissionprob_)
        shapes = (states,), (states, states), (states, self.n_features)
        for name, part, shape in zip(_PARTS.values(), parts, shapes, strict=True):
            if part.shape != shape:
                raise ValueError(f"{name}_ must have shape {shape}, not {part.shape}")
            if not are_probabilities(part):
                raise ValueError(f"{name}_ must sum to 1 in each row, and not be negative")
        return Markov._make([np.asarray(part, float) for part in parts])

    def _fitted(self) -> Markov:
        if not hasattr(self, "startprob_"):
            check_is_fitted(self, "startprob_")
        return self._check()

    def _scores(self, X: ArrayLike, lengths: ArrayLike | None) -> Scores:
        model = self._fitted()
        # Close paths are told apart by the last bit, so these use hmmlearn's logarithm, C's.
        return model.scores(*_read(X, lengths), chain_log=partial(xlogy, 1.0))


def _require_integers(X: NDArray[Any]) -> None:
    if X.dtype.kind not in "iu":
        raise ValueError("Symbols should be integers")


def _read(X: ArrayLike, lengths: ArrayLike | None) -> tuple[NDArray[Any], NDArray[Any]]:
    symbols = np.asarray(X)
    if symbols.ndim != 2 or symbols.size == 0:
        raise ValueError(f"X must have the shape (n_samples, 1), not {symbols.shape}")
    _require_integers(symbols)
    if symbols.shape[1] != 1:
        warnings.warn("X should have the shape (n_samples, 1)", DeprecationWarning, stacklevel=4)
    return symbols.ravel(), as_lengths(lengths, len(symbols)) * symbols.shape[1]
