"""hmmlearn's CategoricalHMM, with each batch or E-step as one call of the kernels."""

import warnings
from bisect import bisect_right
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, check_random_state

from pykernel import _arrays
from pykernel._checks import require_choice
from pykernel._types import Doubles, Indices, Integers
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
    """An HMM over the symbols 0 to n_features - 1, with hmmlearn's parameters.

    For the algorithms, see Rabiner, "A Tutorial on Hidden Markov Models and Selected Applications
    in Speech Recognition", Proceedings of the IEEE, 1989.

    Parameters
    ----------
    n_components : int, default=1
        The number of hidden states.
    startprob_prior, transmat_prior, emissionprob_prior : float or array-like, default=1.0
        Dirichlet priors, for a whole table or for each entry. Fitting adds the prior less one to
        each expected count, so 1 adds nothing.
    n_features : int or None, default=None
        The number of symbols. None takes it from the data, or from `emissionprob_`.
    algorithm : {"viterbi", "map"}, default="viterbi"
        Whether to decode to the likeliest path, or to the likeliest state at each step.
    random_state : int, RandomState or None, default=None
        For the first guess in `fit`, and for `sample`. A seed draws what it does in hmmlearn.
    n_iter : int, default=10
        The most iterations of Baum-Welch.
    tol : float, default=0.01
        Fitting stops when the log likelihood gains less than this.
    verbose : bool, default=False
        Print each iteration to standard error.
    params : str, default="ste"
        What `fit` updates: "s" for the start, "t" for transitions and "e" for emissions.
    init_params : str, default="ste"
        What `fit` first draws at random, by the same letters. Leave one out to begin from a table
        that you have set.
    implementation : {"log", "scaling"}, default="log"
        Both values give the speed of "scaling" and the range of "log".

    Attributes
    ----------
    startprob_ : ndarray of shape (n_components,)
        The probability of starting in each state.
    transmat_ : ndarray of shape (n_components, n_components)
        The probability of each transition, indexed [from, to].
    emissionprob_ : ndarray of shape (n_components, n_features)
        Each state's probability of each symbol.
    monitor_ : ConvergenceMonitor
        The log likelihoods of the last `fit`.

    Examples
    --------
    >>> model = CategoricalHMM(n_components=2)
    >>> model.startprob_ = [0.5, 0.5]
    >>> model.transmat_ = [[0.7, 0.3], [0.3, 0.7]]
    >>> model.emissionprob_ = [[0.9, 0.1], [0.1, 0.9]]
    >>> model.predict([[0], [0], [1]]).tolist()
    [0, 0, 1]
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
        random_state: int | np.random.RandomState | None = None,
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

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        hooks = [name for name in _HOOKS if hasattr(cls, name)]
        if hooks:
            raise TypeError(f"pykernel would not call {hooks[0]}: subclass hmmlearn's own model")

    def fit(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Self:
        """Estimate the probabilities from unlabelled sequences, by Baum-Welch.

        Parameters
        ----------
        X : array-like of int, of shape (n_samples, 1)
            The symbols of all the sequences, end to end.
        lengths : array-like of int or None, default=None
            Each sequence's length. None takes X as one sequence.

        Returns
        -------
        CategoricalHMM
            This model.
        """
        symbols, sizes = _read(X, lengths)
        self._init(symbols, sizes)
        model = self._check()
        symbols = symbols.astype(np.int32)
        self.monitor_._reset()  # noqa: SLF001 (hmmlearn's own name, which a user's monitor has)
        for _ in range(self.n_iter):
            counts, log_likelihood = model.expect(symbols, sizes)
            model = Markov(*map(self._maximize, _PARTS, counts, model, strict=True))
            self.startprob_, self.transmat_, self.emissionprob_ = model
            self.monitor_.report(log_likelihood)
            if self.monitor_.converged:
                break
        return self

    def decode(
        self, X: ArrayLike, lengths: ArrayLike | None = None, algorithm: str | None = None
    ) -> tuple[float, Indices]:
        """Find the hidden states, with their score.

        Parameters
        ----------
        X : array-like of int, of shape (n_samples, 1)
            The symbols of all the sequences, end to end.
        lengths : array-like of int or None, default=None
            Each sequence's length. None takes X as one sequence.
        algorithm : {"viterbi", "map"} or None, default=None
            Overrides the model's own for this call.

        Returns
        -------
        score : float
            The paths' log probability. For "map" it is the sum of the chosen states' posteriors, as
            in hmmlearn.
        states : ndarray of shape (n_samples,)
            The state at each step.
        """
        algorithm = algorithm or self.algorithm
        require_choice("algorithm", algorithm, ("viterbi", "map"))
        if algorithm == "map":
            posteriors = self.predict_proba(X, lengths)
            return posteriors.max(axis=1).sum(), posteriors.argmax(axis=1)
        path, scores = _arrays.viterbi(self._scores(X, lengths), True, 1)
        return float(scores.sum()), path.astype(np.intp)

    def predict(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Indices:
        """Find the hidden states, by the model's `algorithm`.

        Parameters
        ----------
        X : array-like of int, of shape (n_samples, 1)
            The symbols of all the sequences, end to end.
        lengths : array-like of int or None, default=None
            Each sequence's length. None takes X as one sequence.

        Returns
        -------
        ndarray of shape (n_samples,)
            The state at each step.
        """
        return self.decode(X, lengths)[1]

    def score_samples(
        self, X: ArrayLike, lengths: ArrayLike | None = None
    ) -> tuple[float, Doubles]:
        """Find the likelihood and the posteriors, in one run of forward-backward.

        Parameters
        ----------
        X : array-like of int, of shape (n_samples, 1)
            The symbols of all the sequences, end to end.
        lengths : array-like of int or None, default=None
            Each sequence's length. None takes X as one sequence.

        Returns
        -------
        log_likelihood : float
            The log likelihood, summed over the sequences.
        posteriors : ndarray of shape (n_samples, n_components)
            Each state's probability at each step, given the whole sequence.
        """
        posteriors, scores = _arrays.forward_backward(self._scores(X, lengths), True, 1)
        require_paths(scores)
        return float(scores.sum()), np.asarray(posteriors, np.float64)

    def predict_proba(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Doubles:
        """Find the states' posteriors.

        Parameters
        ----------
        X : array-like of int, of shape (n_samples, 1)
            The symbols of all the sequences, end to end.
        lengths : array-like of int or None, default=None
            Each sequence's length. None takes X as one sequence.

        Returns
        -------
        ndarray of shape (n_samples, n_components)
            Each state's probability at each step, given the whole sequence.
        """
        return self.score_samples(X, lengths)[1]

    def score(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        """Find how likely the model is to emit these sequences.

        Parameters
        ----------
        X : array-like of int, of shape (n_samples, 1)
            The symbols of all the sequences, end to end.
        lengths : array-like of int or None, default=None
            Each sequence's length. None takes X as one sequence.

        Returns
        -------
        float
            The log likelihood, summed over the sequences.
        """
        _, scores = _arrays.forward_backward(self._scores(X, lengths), False, 1)
        return float(scores.sum())

    def aic(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        """Compute Akaike's information criterion, for choosing among models.

        Parameters
        ----------
        X : array-like of int, of shape (n_samples, 1)
            The symbols of all the sequences, end to end.
        lengths : array-like of int or None, default=None
            Each sequence's length. None takes X as one sequence.

        Returns
        -------
        float
            -2 · log likelihood + 2 · free parameters. Lower is better.
        """
        return -2 * self.score(X, lengths) + 2 * self._free_parameters("ste")

    def bic(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        """Compute the Bayesian information criterion, for choosing among models.

        Parameters
        ----------
        X : array-like of int, of shape (n_samples, 1)
            The symbols of all the sequences, end to end.
        lengths : array-like of int or None, default=None
            Each sequence's length. None takes X as one sequence.

        Returns
        -------
        float
            -2 · log likelihood + log(n_samples) · free parameters. Lower is better.
        """
        penalty = float(np.log(len(np.asarray(X))))
        return -2 * self.score(X, lengths) + penalty * self._free_parameters("ste")

    def sample(
        self,
        n_samples: int = 1,
        random_state: int | np.random.RandomState | None = None,
        currstate: int | None = None,
    ) -> tuple[Indices, Indices]:
        """Draw one sequence from the model.

        Parameters
        ----------
        n_samples : int, default=1
            Its number of steps.
        random_state : int, RandomState or None, default=None
            None uses the model's own.
        currstate : int or None, default=None
            The first state. None draws it from `startprob_`.

        Returns
        -------
        X : ndarray of shape (n_samples, 1)
            The symbols.
        states : ndarray of shape (n_samples,)
            The state at each step.
        """
        model = self._fitted()
        start = np.cumsum(model.start).tolist()
        transitions = np.cumsum(model.transitions, axis=1).tolist()
        emissions = np.cumsum(model.emissions, axis=1).tolist()
        random = check_random_state(self.random_state if random_state is None else random_state)
        steps = max(n_samples, 1)
        # A state and a symbol for each step, in hmmlearn's order, so that a seed gives its samples.
        n_draws = 2 * steps if currstate is None else 2 * steps - 1
        draws = iter(random.rand(n_draws).tolist())

        def draw(cumulative: list[float]) -> int:
            return bisect_right(cumulative, next(draws)) % len(cumulative)

        states = [draw(start) if currstate is None else currstate]
        symbols = []
        for step in range(steps):
            if step:
                states.append(draw(transitions[states[-1]]))
            symbols.append(draw(emissions[states[-1]]))
        return np.array(symbols)[:, None], np.array(states)

    def get_stationary_distribution(self) -> Doubles:
        """Find the share of its time that the chain spends in each state, in the long run.

        Returns
        -------
        ndarray of shape (n_components,)
            The leading left eigenvector of `transmat_`, scaled to sum to one.
        """
        check_is_fitted(self, "transmat_")
        values, vectors = np.linalg.eig(np.transpose(self.transmat_))
        leading = np.real_if_close(vectors[:, values.argmax()])
        return np.asarray(leading / leading.sum())

    def _init(self, X: Integers, lengths: ArrayLike | None = None) -> None:
        """Draws the same numbers as hmmlearn, so that a seed gives the same model."""
        self._check_and_set_n_features(X)
        states = self.n_components
        random = check_random_state(self.random_state)
        for code, size in (("s", None), ("t", states)):
            if self._is_drawn(code):
                setattr(self, f"{_PARTS[code]}_", random.dirichlet([1 / states] * states, size))
        if isinstance(self.random_state, int | np.integer):
            random.seed(self.random_state)  # as a new generator would be, in a tenth of the time
        self.random_state = random
        if self._is_drawn("e"):
            self.emissionprob_ = normalized(random.rand(states, self.n_features))
        free = self._free_parameters(self.params)
        if X.size < free:
            log.warning("%d symbols are too few to fit %d free parameters", X.size, free)

    def _is_drawn(self, code: str) -> bool:
        given = hasattr(self, f"{_PARTS[code]}_")
        if given and code in self.init_params:
            log.warning("%s_ will be overwritten, since init_params has %r", _PARTS[code], code)
        return not given or code in self.init_params

    def _check_and_set_n_features(self, X: Integers) -> None:
        _require_integers(X)
        width = max(int(X.max()), 0) + 1 if self.n_features is None else self.n_features
        require_symbols(X, width)
        self.n_features = width

    def _free_parameters(self, codes: str) -> int:
        states = self.n_components
        symbols = self.n_features or 1
        sizes = {"s": states - 1, "t": states * (states - 1), "e": states * (symbols - 1)}
        return sum(sizes[code] for code in codes)

    def _maximize(self, code: str, counts: Doubles, old: Doubles) -> Doubles:
        """The M-step for one part: each row is ∝ max(counts + prior - 1, 0)."""
        if code not in self.params:
            return old
        prior = getattr(self, f"{_PARTS[code]}_prior")
        if not isinstance(prior, float | int):
            counts = counts + np.subtract(prior, 1)
            prior = 1
        keep_zeros = code != "e"  # a forbidden start or transition stays forbidden
        return _arrays.reestimate(counts, old, prior - 1, keep_zeros)

    def _check(self) -> Markov:
        self.startprob_ = np.asarray(self.startprob_)
        self.transmat_ = np.asarray(self.transmat_)
        self.emissionprob_ = np.atleast_2d(self.emissionprob_)
        if self.n_features is None:
            self.n_features = self.emissionprob_.shape[1]
        require_choice("implementation", self.implementation, ("log", "scaling"))
        states = self.n_components
        parts = self.startprob_, self.transmat_, self.emissionprob_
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


def _require_integers(X: Integers) -> None:
    if X.dtype.kind not in "iu":
        raise ValueError("Symbols should be integers")


def _read(X: ArrayLike, lengths: ArrayLike | None) -> tuple[Integers, Integers]:
    """The symbols in one flat array, and each sequence's length."""
    symbols = np.asarray(X)
    if symbols.ndim != 2 or symbols.size == 0:
        raise ValueError(f"X must have the shape (n_samples, 1), not {symbols.shape}")
    _require_integers(symbols)
    if symbols.shape[1] != 1:
        warnings.warn("X should have the shape (n_samples, 1)", DeprecationWarning, stacklevel=4)
    return symbols.ravel(), as_lengths(lengths, len(symbols)) * symbols.shape[1]
