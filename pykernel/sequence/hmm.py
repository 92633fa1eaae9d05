"""A hidden Markov model over discrete symbols."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from pykernel import _arrays, _core
from pykernel._checks import require_count, require_not_negative
from pykernel._estimator import Estimator
from pykernel._stored import stored_reals
from pykernel._types import Doubles, Indices, Integers, Reals
from pykernel.sequence.alphabet import Alphabet, GivenSequences, Sequences
from pykernel.sequence.lattice import Scores, require_paths, split_steps
from pykernel.sequence.markov import Markov, are_probabilities, count, normalized, require_symbols
from pykernel.sequence.training import Progress

if TYPE_CHECKING:
    from pykernel._container import State

MAX_STATES = 10_000  # set by judgement: the transitions alone then take 800 MB

# The range of the noise in the first guess of the transitions, set by judgement: wide enough to
# make the states differ, and clear of 0, from which Baum-Welch is slow to climb.
TRANSITION_NOISE = (0.5, 1.5)


class Options(TypedDict, total=False):
    """The parameters of HMM."""

    n_states: int | None
    n_symbols: int | None
    smoothing: float
    max_iterations: int
    tolerance: float
    random_state: int | None
    n_jobs: int | None


class HMM(Estimator):
    """Finds the hidden states behind sequences of symbols.

    Symbols are integers from 0, or str. An integer outside the alphabet is an error; a str that
    training never saw gets the probability that smoothing leaves. States are either kind too.

    Parameters
    ----------
    n_states : int, default=None
        The number of hidden states, at most 10,000. Baum-Welch needs it; labelled sequences
        show it.
    n_symbols : int, default=None
        For integer symbols, the alphabet's size. None is one past the highest seen.
    smoothing : float, default=0.1
        Added to each count, so that what training never saw stays possible.
    max_iterations : int, default=200
        The most iterations of Baum-Welch.
    tolerance : float, default=1e-6
        Baum-Welch stops when an iteration gains less than this share of the log likelihood.
    random_state : int or None, default=0
        Seeds the first guess of Baum-Welch. It finds only a local optimum, so try several.
    n_jobs : int or None, default=1
        Threads for predicting, or -1 for every core.

    Attributes
    ----------
    start_ : ndarray of shape (states,)
        The probability that a sequence begins in each state.
    transitions_ : ndarray of shape (states, states)
        The probability of each next state, indexed [from, to].
    emissions_ : ndarray of shape (states, symbols)
        The probability of each symbol in each state.
    states_, symbols_ : list of int or of str
        What the rows and the columns of `emissions_` stand for.
    log_likelihoods_ : list of float
        That of the training sequences, before each iteration of Baum-Welch.

    References
    ----------
    Rabiner (1989), "A tutorial on hidden Markov models and selected applications in speech
    recognition".

    Examples
    --------
    >>> hmm = HMM().fit(["北京欢迎你", "我爱北京"], ["BEBES", "SSBE"])
    >>> hmm.predict(["你爱北京"])
    [['S', 'S', 'B', 'E']]
    """

    def __init__(
        self,
        n_states: int | None = None,
        *,
        n_symbols: int | None = None,
        smoothing: float = 0.1,
        max_iterations: int = 200,
        tolerance: float = 1e-6,
        random_state: int | None = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.n_states = n_states
        self.n_symbols = n_symbols
        self.smoothing = smoothing
        self.max_iterations = max_iterations
        self.tolerance = tolerance
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def from_probabilities(
        cls,
        start: ArrayLike,
        transitions: ArrayLike,
        emissions: ArrayLike,
        **options: Unpack[Options],
    ) -> Self:
        """Make a model from known probabilities. Its states and symbols are integers.

        Parameters
        ----------
        start : array-like of shape (states,)
            The probability that a sequence begins in each state. They sum to one.
        transitions : array-like of shape (states, states)
            The probability of each next state, indexed [from, to]. Each row sums to one.
        emissions : array-like of shape (states, symbols)
            The probability of each symbol in each state. Each row sums to one.
        **options : dict
            The constructor's parameters, such as `max_iterations` for `refine`.

        Returns
        -------
        HMM
            A model that is ready to predict, or to `refine`.
        """
        model = Markov(
            np.array(start, float), np.array(transitions, float), np.array(emissions, float)
        )
        _require_probabilities(model)
        n_states, n_symbols = model.emissions.shape
        options.setdefault("n_states", n_states)
        hmm = cls(**options)
        return hmm._adopt(model, Alphabet(n_states), Alphabet(n_symbols))

    def fit(
        self,
        symbol_sequences: GivenSequences,
        state_sequences: GivenSequences | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Count labelled sequences or, with no states, run Baum-Welch from a random guess.

        Parameters
        ----------
        symbol_sequences : iterable of sequences
            Each is a list or an array of symbols, or a str whose characters are the symbols.
        state_sequences : iterable of sequences, default=None
            The state behind each of those symbols. Without them, `n_states` must be set.
        progress : callable, default=None
            `progress(iteration, log_likelihood)` is called after each iteration of Baum-Welch.

        Returns
        -------
        HMM
            This model, fitted.
        """
        if self.n_states is not None:
            require_count("n_states", self.n_states)
        if self.n_symbols is not None:
            require_count("n_symbols", self.n_symbols)
        given = _training_sequences(symbol_sequences)
        alphabet = Alphabet.learn(given.values, self.n_symbols, spare=1)
        symbols = alphabet.encode(given.values)
        require_symbols(symbols, alphabet.size)

        if state_sequences is None:
            states = _limited(Alphabet(require_count("n_states", self.n_states)))
            frequencies = np.bincount(symbols, minlength=alphabet.size)
            guess = self._guess(states.size, frequencies)
            model, history = self._baum_welch(guess, symbols, given.lengths, progress)
            return self._adopt(model, states, alphabet, history)

        labels = Sequences.of(state_sequences)
        if not np.array_equal(labels.lengths, given.lengths):
            raise ValueError("each sequence must have one state for each of its symbols")
        states = _limited(Alphabet.learn(labels.values, self.n_states, spare=0))
        path = states.encode(labels.values)
        require_symbols(path, states.size, "state")
        counts = count(symbols, path, given.lengths, (states.size, alphabet.size))
        uniform = Markov._make(np.full(part.shape, 1 / part.shape[-1]) for part in counts)
        return self._adopt(self._maximize(counts, uniform), states, alphabet)

    def refine(self, symbol_sequences: GivenSequences, progress: Progress | None = None) -> Self:
        """Run Baum-Welch from the present probabilities. One that is 0 stays 0.

        Parameters
        ----------
        symbol_sequences : iterable of sequences
            Each is a list or an array of symbols, or a str whose characters are the symbols.
        progress : callable, default=None
            `progress(iteration, log_likelihood)` is called after each iteration of Baum-Welch.

        Returns
        -------
        HMM
            This model, with its new probabilities.
        """
        model = self._model()
        given = _training_sequences(symbol_sequences)
        symbols = self._alphabet.encode(given.values)
        require_symbols(symbols, self._alphabet.size)
        model, history = self._baum_welch(model, symbols, given.lengths, progress)
        return self._adopt(model, self._states, self._alphabet, history)

    def predict(self, symbol_sequences: GivenSequences) -> list[list[str | int]]:
        """Find each sequence's likeliest states, by Viterbi.

        Parameters
        ----------
        symbol_sequences : iterable of sequences
            Each is a list or an array of symbols, or a str whose characters are the symbols.

        Returns
        -------
        list of list
            One of `states_` for each step of each sequence.
        """
        given = self._scores(symbol_sequences)
        path, scores = _arrays.viterbi(given, False, _core.thread_count(self.n_jobs))
        require_paths(scores)
        names = np.array(self.states_, object)
        return split_steps(names[path].tolist(), given.lengths)

    def predict_proba(self, symbol_sequences: GivenSequences) -> list[Reals]:
        """Find each state's probability at each step, given the whole sequence.

        Parameters
        ----------
        symbol_sequences : iterable of sequences
            Each is a list or an array of symbols, or a str whose characters are the symbols.

        Returns
        -------
        list of ndarray of shape (steps, states)
            Each sequence's posteriors, with columns in the order of `states_`.
        """
        given = self._scores(symbol_sequences)
        posteriors, scores = _arrays.forward_backward(given, True, _core.thread_count(self.n_jobs))
        require_paths(scores)
        return split_steps(posteriors, given.lengths)

    def log_likelihood(self, symbol_sequences: GivenSequences) -> Doubles:
        """Find how likely each sequence is, summed over all paths of states.

        Parameters
        ----------
        symbol_sequences : iterable of sequences
            Each is a list or an array of symbols, or a str whose characters are the symbols.

        Returns
        -------
        ndarray of shape (sequences,)
            log P(sequence); -inf if the model cannot emit it.
        """
        given = self._scores(symbol_sequences)
        _, scores = _arrays.forward_backward(given, False, _core.thread_count(self.n_jobs))
        return scores

    def score(self, symbol_sequences: GivenSequences, y: object = None) -> float:
        """Find how likely the sequences are together. Higher is better.

        Parameters
        ----------
        symbol_sequences : iterable of sequences
            Each is a list or an array of symbols, or a str whose characters are the symbols.
        y : object, default=None
            Not used. scikit-learn's searches pass it.

        Returns
        -------
        float
            The sum of their log likelihoods.
        """
        return float(self.log_likelihood(symbol_sequences).sum())

    @property
    def states_(self) -> list[str | int]:
        """What the rows of `transitions_` and of `emissions_` stand for."""
        self._require_fitted()
        return self._states.names()

    @property
    def symbols_(self) -> list[str | int]:
        """What the columns of `emissions_` stand for. With str, a last column is for the unseen."""
        self._require_fitted()
        return self._alphabet.names()

    def _guess(self, n_states: int, frequencies: Indices) -> Markov:
        """States that tend to last, and emit at random around the symbols' frequencies."""
        random = np.random.default_rng(self.random_state)
        emissions = (frequencies + 1) * random.exponential(size=(n_states, len(frequencies)))
        noise = random.uniform(*TRANSITION_NOISE, size=(n_states, n_states))
        transitions = np.eye(n_states) + noise / n_states
        return Markov(normalized(np.ones(n_states)), normalized(transitions), normalized(emissions))

    def _maximize(self, counts: Markov, old: Markov) -> Markov:
        """The M-step: smoothed counts as probabilities. One that is 0 in `old` stays 0."""
        smoothing = require_not_negative("smoothing", self.smoothing)
        return Markov(
            _arrays.reestimate(counts.start, old.start, smoothing, True),
            _arrays.reestimate(counts.transitions, old.transitions, smoothing, True),
            _arrays.reestimate(counts.emissions, old.emissions, smoothing, True),
        )

    def _baum_welch(
        self, model: Markov, symbols: Integers, lengths: Integers, progress: Progress | None
    ) -> tuple[Markov, list[float]]:
        """The last model, and the log likelihood before each iteration."""
        tolerance = require_not_negative("tolerance", self.tolerance)
        max_iterations = require_count("max_iterations", self.max_iterations)
        symbols = symbols.astype(np.int32)
        history: list[float] = []
        # P'(event) ∝ the event's expected count under P, plus the smoothing.
        for iteration in range(1, max_iterations + 1):
            counts, log_likelihood = model.expect(symbols, lengths)
            model = self._maximize(counts, model)
            history.append(log_likelihood)
            if progress:
                progress(iteration, log_likelihood)
            if iteration > 1 and log_likelihood - history[-2] <= tolerance * abs(log_likelihood):
                break
        return model, history

    def _adopt(
        self, model: Markov, states: Alphabet, alphabet: Alphabet, history: Iterable[float] = ()
    ) -> Self:
        self.start_ = model.start
        self.transitions_ = model.transitions
        self.emissions_ = model.emissions
        self._states = states
        self._alphabet = alphabet
        self.log_likelihoods_ = list(history)
        return self

    def _model(self) -> Markov:
        self._require_fitted()
        return Markov(self.start_, self.transitions_, self.emissions_)

    def _scores(self, symbol_sequences: GivenSequences) -> Scores:
        model = self._model()
        given = Sequences.of(symbol_sequences)
        return model.scores(self._alphabet.encode(given.values), given.lengths)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_alphabet")

    def _state(self) -> State:
        parts = self._model()._asdict()
        return {
            "model": {name: np.ascontiguousarray(part, float) for name, part in parts.items()},
            "params": self.get_params(deep=False),
            "states": list(self._states.numbers),
            "symbols": list(self._alphabet.numbers),
            "history": self.log_likelihoods_,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        def read(name: str) -> Doubles:
            return np.asarray(stored_reals(state["model"], name), np.float64)

        start = read("start")
        n_states = len(start)
        transitions = read("transitions").reshape(n_states, -1)
        emissions = read("emissions").reshape(n_states, -1)
        states = Alphabet(n_states, state["states"])
        alphabet = Alphabet(emissions.shape[1], state["symbols"])
        hmm = cls(**state["params"])
        return hmm._adopt(Markov(start, transitions, emissions), states, alphabet, state["history"])


def _require_probabilities(model: Markov) -> None:
    n_states = model.start.size
    shapes_agree = (
        model.start.shape == (n_states,)
        and model.transitions.shape == (n_states, n_states)
        and model.emissions.shape[:-1] == (n_states,)
    )
    if not shapes_agree:
        raise ValueError("the shapes must be (states,), (states, states), (states, symbols)")
    for name, part in model._asdict().items():
        if not are_probabilities(part):
            raise ValueError(f"{name} must be probabilities, with rows that sum to one")


def _training_sequences(sequences: GivenSequences) -> Sequences:
    given = Sequences.of(sequences)
    if len(given.values) == 0:
        raise ValueError("there is nothing to train on: no sequence has a symbol")
    return given


def _limited(states: Alphabet) -> Alphabet:
    if states.size > MAX_STATES:
        raise ValueError(f"an HMM may have at most {MAX_STATES:,} states, not {states.size:,}")
    return states
