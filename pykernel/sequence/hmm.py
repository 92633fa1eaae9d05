"""A hidden Markov model over discrete symbols."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pykernel import _arrays, _core
from pykernel._checks import require_count, require_not_negative
from pykernel._estimator import Estimator
from pykernel.sequence.alphabet import Alphabet, Sequences
from pykernel.sequence.lattice import Scores, require_paths, split_steps
from pykernel.sequence.markov import Markov, are_probabilities, count, normalized, require_symbols

Progress = Callable[[int, float], object]
MAX_STATES = 10_000


class HMM(Estimator):
    """Finds the hidden states behind sequences of symbols.

    Symbols are integers from 0, or str. An integer outside the alphabet is an error; a str that
    training never saw gets the probability that smoothing leaves. States are either kind too.

    Parameters
    ----------
    n_states : Baum-Welch needs it; labelled sequences show it.
    n_symbols : for integer symbols, the alphabet's size; by default one past the highest seen.
    smoothing : added to each count.
    max_iterations, tolerance : Baum-Welch stops when an iteration gains less than this share of
        the log likelihood.
    random_state : seeds the first guess of Baum-Welch, which finds only a local optimum.
    n_jobs : threads for predicting.

    Attributes
    ----------
    start_, transitions_, emissions_ : probabilities, (states,), (from, to) and (states, symbols).
    log_likelihoods_ : before each iteration of Baum-Welch.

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
        cls, start: ArrayLike, transitions: ArrayLike, emissions: ArrayLike, **options: Any
    ) -> Self:
        """A model that is ready to predict, or to `refine`. `options` are the constructor's."""
        model = Markov(*(np.array(part, float) for part in (start, transitions, emissions)))
        states = model.start.size
        if [part.shape[:1] for part in model] != [(states,)] * 3 or (
            model.start.ndim != 1
            or model.transitions.shape[1:] != (states,)
            or model.emissions.ndim != 2
        ):
            raise ValueError("the shapes must be (states,), (states, states), (states, symbols)")
        for name, part in model._asdict().items():
            if not are_probabilities(part):
                raise ValueError(f"{name} must be probabilities, with rows that sum to one")
        hmm = cls(**{"n_states": states} | options)
        return hmm._adopt(model, Alphabet(states), Alphabet(model.emissions.shape[1]))

    def fit(
        self,
        symbol_sequences: Iterable[Any],
        state_sequences: Iterable[Any] | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Count labelled sequences or, with no states, run Baum-Welch from a random guess.

        `progress(iteration, log_likelihood)` is called after each of its iterations.
        """
        for name in ("n_states", "n_symbols"):
            if getattr(self, name) is not None:
                require_count(name, getattr(self, name))
        given = _training_sequences(symbol_sequences)
        alphabet = Alphabet.learn(given.values, self.n_symbols, spare=1)
        symbols = alphabet.encode(given.values)
        require_symbols(symbols, alphabet.size)

        if state_sequences is None:
            states = _limited(Alphabet(require_count("n_states", self.n_states)))
            guess = self._guess(states.size, np.bincount(symbols, minlength=alphabet.size))
            model, history = self._baum_welch(guess, symbols, given.lengths, progress)
            return self._adopt(model, states, alphabet, history)

        labels = Sequences.of(state_sequences)
        if not np.array_equal(labels.lengths, given.lengths):
            raise ValueError("each sequence must have one state for each of its symbols")
        states = _limited(Alphabet.learn(labels.values, self.n_states, spare=0))
        path = states.encode(labels.values)
        require_symbols(path, states.size, "state")
        counts = count(symbols, path, given.lengths, (states.size, alphabet.size))
        uniform = Markov(*(np.full(part.shape, 1 / part.shape[-1]) for part in counts))
        return self._adopt(self._estimate(counts, uniform), states, alphabet)

    def refine(self, symbol_sequences: Iterable[Any], progress: Progress | None = None) -> Self:
        """Run Baum-Welch from the present probabilities. One that is 0 stays 0."""
        model, given = self._model(), _training_sequences(symbol_sequences)
        symbols = self._alphabet.encode(given.values)
        require_symbols(symbols, self._alphabet.size)
        model, history = self._baum_welch(model, symbols, given.lengths, progress)
        return self._adopt(model, self._states, self._alphabet, history)

    def predict(self, symbol_sequences: Iterable[Any]) -> list[list[Any]]:
        """Each sequence's likeliest states, by Viterbi."""
        given = self._scores(symbol_sequences)
        path, scores = _arrays.viterbi(given, False, _core.thread_count(self.n_jobs))
        require_paths(scores)
        return split_steps(np.array(self.states_, object)[path].tolist(), given.lengths)

    def predict_proba(self, symbol_sequences: Iterable[Any]) -> list[NDArray[np.float64]]:
        """For each sequence, (steps, states) posteriors, in the order of `states_`."""
        given = self._scores(symbol_sequences)
        posteriors, scores = _arrays.forward_backward(given, True, _core.thread_count(self.n_jobs))
        require_paths(scores)
        return split_steps(posteriors, given.lengths)

    def log_likelihood(self, symbol_sequences: Iterable[Any]) -> NDArray[np.float64]:
        """log P(sequence) for each; -inf if the model cannot emit it."""
        given = self._scores(symbol_sequences)
        return _arrays.forward_backward(given, False, _core.thread_count(self.n_jobs))[1]

    def score(self, symbol_sequences: Iterable[Any], y: object = None) -> float:
        """The log likelihood of all the sequences."""
        return float(self.log_likelihood(symbol_sequences).sum())

    @property
    def states_(self) -> list[Any]:
        self._require_fitted()
        return self._states.names()

    @property
    def symbols_(self) -> list[Any]:
        """What the columns of `emissions_` stand for. With str, a last column is for the unseen."""
        self._require_fitted()
        return self._alphabet.names()

    def _guess(self, states: int, frequencies: NDArray[np.intp]) -> Markov:
        random = np.random.default_rng(self.random_state)
        emissions = (frequencies + 1) * random.exponential(size=(states, len(frequencies)))
        transitions = np.eye(states) + random.uniform(0.5, 1.5, (states, states)) / states
        return Markov(*map(normalized, (np.ones(states), transitions, emissions)))

    def _estimate(self, counts: Markov, old: Markov) -> Markov:
        extra = require_not_negative("smoothing", self.smoothing)
        parts = zip(counts, old, strict=True)
        return Markov(*(_arrays.reestimate(new, before, extra, True) for new, before in parts))

    def _baum_welch(
        self, model: Markov, symbols: NDArray[Any], lengths: NDArray[Any], progress: Progress | None
    ) -> tuple[Markov, list[float]]:
        tolerance, symbols = (
            require_not_negative("tolerance", self.tolerance),
            symbols.astype(np.int32),
        )
        history: list[float] = []
        for iteration in range(require_count("max_iterations", self.max_iterations)):
            counts, log_likelihood = model.expect(symbols, lengths)
            model = self._estimate(counts, model)
            history.append(log_likelihood)
            if progress:
                progress(iteration + 1, log_likelihood)
            if iteration and log_likelihood - history[-2] <= tolerance * abs(log_likelihood):
                break
        return model, history

    def _adopt(
        self, model: Markov, states: Alphabet, alphabet: Alphabet, history: Iterable[float] = ()
    ) -> Self:
        self.start_, self.transitions_, self.emissions_ = model
        self._states, self._alphabet, self.log_likelihoods_ = states, alphabet, list(history)
        return self

    def _model(self) -> Markov:
        self._require_fitted()
        return Markov(self.start_, self.transitions_, self.emissions_)

    def _scores(self, symbol_sequences: Iterable[Any]) -> Scores:
        model, given = self._model(), Sequences.of(symbol_sequences)
        return model.scores(self._alphabet.encode(given.values), given.lengths)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_alphabet")

    def _state(self) -> dict[str, Any]:
        return {
            "model": {
                name: np.ascontiguousarray(part) for name, part in self._model()._asdict().items()
            },
            "params": self.get_params(deep=False),
            "states": list(self._states.numbers),
            "symbols": list(self._alphabet.numbers),
            "history": self.log_likelihoods_,
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        start, transitions, emissions = (
            np.asarray(state["model"][name]) for name in Markov._fields
        )
        model = Markov(
            start, transitions.reshape(len(start), -1), emissions.reshape(len(start), -1)
        )
        states = Alphabet(len(start), state["states"])
        alphabet = Alphabet(model.emissions.shape[1], state["symbols"])
        return cls(**state["params"])._adopt(model, states, alphabet, state["history"])


def _training_sequences(sequences: Iterable[Any]) -> Sequences:
    given = Sequences.of(sequences)
    if len(given.values) == 0:
        raise ValueError("there is nothing to train on: no sequence has a symbol")
    return given


def _limited(states: Alphabet) -> Alphabet:
    if states.size > MAX_STATES:
        raise ValueError(f"an HMM may have at most {MAX_STATES:,} states, not {states.size:,}")
    return states
