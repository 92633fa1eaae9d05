"""From text to a CSR matrix."""

from __future__ import annotations

from pykernel import _core
from pykernel._checks import require_choice, require_collection, require_count
from pykernel._estimator import Estimator
from pykernel._model import restore, snapshot
from pykernel.features import negation
from pykernel.features.compiled import AnalyzerSettings
from pykernel.segment import Segmenter, default_segmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence
    from typing import Any, Self

    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from scipy.sparse import csr_matrix

    from pykernel._container import State
    from pykernel._sparse import Csr
    from pykernel.features.fitting import TrainingSet
    from pykernel.features.terms import Terms

    Text = str | Sequence[str]

SCORES = (
    "information_gain",
    "mutual_information",
    "expected_cross_entropy",
    "chi_square",
    "odds_ratio",
)
SKLEARN_SCORES = "chi2", "f_classif", "mutual_info_classif"

# As in csrc/core/features/analyzer.hpp.
_STOP_WORD, _NEGATOR, _EMPHASIS, _SCOPE_END, _TRANSPARENT = range(1, 6)


class TextVectorizer(Estimator):
    """Turns texts into rows of TF-IDF weights: CSR, float32.

    A text is a str, or a list of words if it is already cut. Width, letter case and traditional
    script are folded. White space is never part of a term; punctuation is.

    Parameters
    ----------
    segmenter : any of pykernel's; by default the bundled CRF.
    words : whether words are terms.
    char_ngrams : (shortest, longest) character n-grams to add as terms.
    negation : whether a term inside a negation's scope is a term of its own.
    stop_words : words and phrases to leave out, along with the n-grams that touch them.
    redact : whether a phone, card or identity number, an e-mail address or a URL becomes one term
        for its kind, such as `<phone>`, so that the vocabulary keeps no one's details.
    min_df : drop terms found in fewer texts than this, or, if a float, in a smaller share.
    max_features : keep at most this many terms: the best by `select`, else the commonest.
    select : a function `score(X, y)` that gives one score a column, or the name of one of ours, or
        "chi2", "f_classif" or "mutual_info_classif". `save` refuses any other function.
    sublinear_tf : weigh a term by 1 + ln(count), not by its count.
    use_idf : multiply by ln((1 + texts) / (1 + texts with the term)) + 1.
    norm : "l2" scales each row to unit length; None does not.
    n_jobs : threads. The result does not depend on them.

    >>> vectorizer = TextVectorizer()
    >>> vectorizer.fit_transform(["我爱北京", "北京欢迎你"]).shape
    (2, 5)
    >>> vectorizer.get_feature_names_out().tolist()
    ['北京', '我', '爱', '欢迎', '你']
    """

    def __init__(
        self,
        segmenter: Segmenter | None = None,
        *,
        words: bool = True,
        char_ngrams: tuple[int, int] | None = None,
        negation: bool = False,
        stop_words: Collection[str] | None = None,
        redact: bool = True,
        min_df: float = 1,
        max_features: int | None = None,
        select: str | Callable[..., Any] | None = None,
        sublinear_tf: bool = True,
        use_idf: bool = True,
        norm: str | None = "l2",
        n_jobs: int | None = 1,
    ) -> None:
        self.segmenter = segmenter
        self.words = words
        self.char_ngrams = char_ngrams
        self.negation = negation
        self.stop_words = stop_words
        self.redact = redact
        self.min_df = min_df
        self.max_features = max_features
        self.select = select
        self.sublinear_tf = sublinear_tf
        self.use_idf = use_idf
        self.norm = norm
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[Text], y: ArrayLike | None = None) -> Self:
        """Learn the vocabulary and its weights. Only `select` needs `y`."""
        self._fit(texts, y)
        return self

    def fit_transform(
        self, texts: Iterable[Text], y: ArrayLike | None = None
    ) -> csr_matrix[np.float32]:
        """The same as `fit` and then `transform`, but it reads the texts once."""
        return self._fit(texts, y).rows.to_matrix()

    def transform(self, texts: Iterable[Text]) -> csr_matrix[np.float32]:
        """One row a text. Columns run from the commonest term to the rarest."""
        return self._rows(texts, self.n_jobs).to_matrix()

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Each column's term: `好` for a word, `[很好]` for an n-gram, `¬好` if negated.

        Chinese is spelt as most of the texts spell it. Letters are in lower case.
        """
        return self._terms().names()

    @property
    def idf_(self) -> NDArray[np.float32]:
        return self._terms().idf

    def _rows(self, texts: Iterable[Text], n_jobs: int | None) -> Csr:
        from pykernel._sparse import Csr

        self._require_fitted()
        return Csr.from_arrays(self._core.transform(texts, n_jobs), self.n_terms_)

    def _terms(self) -> Terms:
        from pykernel.features.terms import Terms

        self._require_fitted()
        return Terms.from_tables(
            dict(zip(("keys", "idf"), self._core.columns(), strict=True))
            | self._fitted["spellings"]
        )

    def _fit(self, texts: Iterable[Text], y: ArrayLike | None) -> TrainingSet:
        from pykernel.features.fitting import CountedCorpus, Selection, TrainingSet

        segmenter = default_segmenter() if self.segmenter is None else self.segmenter
        if not isinstance(segmenter, Segmenter):
            raise TypeError(
                f"segmenter must be one of pykernel's, not {segmenter!r}: "
                "to use another, pass each text as a list of words"
            )
        score = self._score_function()
        self._check_selection(y)
        analysis = {"settings": self._settings(), "roles": self._roles(segmenter)}
        corpus = CountedCorpus(
            _core.Analyzer(segmenter, AnalyzerSettings(**analysis["settings"]), analysis["roles"]),
            texts,
            self.use_idf,
            self.n_jobs,
        )
        selection = Selection(self.min_df, self.max_features, score, y)
        training = TrainingSet(corpus, selection, normalized=self.norm is not None)
        self._adopt(segmenter, analysis | corpus.terms.take(training.chosen).to_state())
        return training

    def _adopt(self, segmenter: Segmenter, fitted: State) -> None:
        width = len(fitted["spellings"]["flags"])
        analyzer = _core.Analyzer(
            segmenter, AnalyzerSettings(**fitted["settings"]), fitted["roles"]
        )
        self._core = _core.Vectorizer(analyzer, fitted["vocabulary"], width)
        self._fitted, self.segmenter_, self.n_terms_ = fitted, segmenter, width

    def _check_selection(self, y: ArrayLike | None) -> None:
        if self.max_features is not None:
            require_count("max_features", self.max_features)
        if not (isinstance(self.min_df, float) and 0 <= self.min_df <= 1):
            require_count("min_df", self.min_df, 0)
        if self.select is None:
            return
        if self.max_features is None or y is None:
            raise ValueError("select needs max_features, and labels passed to fit")

    def _score_function(self) -> Callable[..., Any] | None:
        if self.select is None or callable(self.select):
            return self.select
        require_choice("select", self.select, (*SCORES, *SKLEARN_SCORES))
        return _named_score(self.select)

    def _settings(self) -> State:
        if self.norm not in ("l2", None):
            raise ValueError(f"norm must be 'l2' or None, not {self.norm!r}")
        match self.char_ngrams:
            case None if self.words:
                shortest = longest = 0
            case None:
                raise ValueError("there would be no terms: set words or char_ngrams")
            case (first, second):
                shortest, longest = (require_count("char_ngrams", n) for n in (first, second))
                if not shortest <= longest <= _core.MAX_GRAM:
                    raise ValueError(f"char_ngrams must rise, to at most {_core.MAX_GRAM}")
            case other:
                raise ValueError(f"char_ngrams must be (shortest, longest), not {other!r}")
        return {
            "words": bool(self.words),
            "min_gram": shortest,
            "max_gram": longest,
            "negation": bool(self.negation),
            "redact": bool(self.redact),
            "sublinear": bool(self.sublinear_tf),
            "normalize": self.norm is not None,
        }

    def _roles(self, segmenter: Segmenter) -> State:
        require_collection("stop_words", self.stop_words)
        stop_words = () if self.stop_words is None else _core.iter_texts(self.stop_words)
        roles = dict.fromkeys(negation.TRANSPARENT if self.negation else (), _TRANSPARENT)
        roles |= dict.fromkeys(stop_words, _STOP_WORD)
        if self.negation:  # stop lists often hold 不, which would lose the negation
            roles |= dict.fromkeys(negation.NEGATORS, _NEGATOR)
            roles |= dict.fromkeys(negation.EMPHASIS, _EMPHASIS)
            roles |= dict.fromkeys(negation.SCOPE_ENDS, _SCOPE_END)
        return _core.build_roles(segmenter, roles)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_core")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def _require_savable(self) -> None:
        if not callable(self.select):
            return
        name = getattr(self.select, "__name__", repr(self.select))
        if name not in (*SCORES, *SKLEARN_SCORES) or _named_score(name) is not self.select:
            raise TypeError(
                f"a model file holds no code, so it cannot keep select={name}: use pickle, "
                "or call set_params(select=None) on the fitted vectorizer, which keeps its terms"
            )

    def _state(self) -> State:
        self._require_fitted()
        params = self.get_params(deep=False)
        del params["segmenter"]
        if callable(self.select):  # a file holds no code
            params["select"] = getattr(self.select, "__name__", None)
        if self.stop_words is not None:
            params["stop_words"] = sorted(_core.iter_texts(self.stop_words))
        return {"params": params, "segmenter": snapshot(self.segmenter_), "fitted": self._fitted}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        segmenter = restore(state["segmenter"])
        vectorizer = cls(segmenter, **state["params"])
        if vectorizer.char_ngrams is not None:
            shortest, longest = vectorizer.char_ngrams
            vectorizer.char_ngrams = shortest, longest
        vectorizer._adopt(segmenter, state["fitted"])
        return vectorizer


def _named_score(name: str) -> Callable[..., Any]:
    from importlib import import_module

    home = "pykernel.features.scores" if name in SCORES else "sklearn.feature_selection"
    function: Callable[..., Any] = getattr(import_module(home), name)
    return function
