"""The estimator that learns a vocabulary, and turns texts into a CSR matrix."""

from __future__ import annotations

from pykernel import _core
from pykernel._checks import require_collection, require_count
from pykernel._core import Role
from pykernel._estimator import Estimator
from pykernel._model import restore, snapshot
from pykernel.features import negation, selection
from pykernel.features.compiled import Analyzer, AnalyzerSettings, CompiledVectorizer
from pykernel.segment import Segmenter, default_segmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Self

    import numpy as np
    from numpy.typing import NDArray
    from scipy.sparse import csr_matrix
    from sklearn.utils import Tags

    from pykernel._container import State, Tables
    from pykernel._types import Floats, Text
    from pykernel.features.fitting import TrainingSet
    from pykernel.features.selection import ScoreFunction


class TextVectorizer(Estimator):
    """Turns texts into rows of TF-IDF weights: CSR, float32.

    A text is a str, or a list of words if it is already cut. Width, letter case and traditional
    script are folded. White space is never part of a term; punctuation is.

    Parameters
    ----------
    segmenter : Segmenter or None, default=None
        Any of pykernel's. None is the bundled CRF.
    words : bool, default=True
        Whether words are terms.
    char_ngrams : (int, int) or None, default=None
        The shortest and the longest character n-grams to add as terms, up to 8.
    negation : bool, default=False
        Whether a term inside a negation's scope is a term of its own.
    stop_words : collection of str or None, default=None
        Words and phrases to leave out, along with the n-grams that touch them.
    redact : bool, default=True
        Whether a phone, card or identity number, an e-mail address or a URL becomes one term for
        its kind, such as `<phone>`, so that the vocabulary keeps no one's details.
    min_df : int or float, default=1
        Drop the terms that are in fewer texts than this, or, if a float, in a smaller share.
    max_features : int or None, default=None
        Keep at most this many terms: the best by `select`, else the commonest.
    select : str or callable or None, default=None
        A function `score(X, y)` that gives one score a column, or the name of one of ours, or
        "chi2", "f_classif" or "mutual_info_classif". `save` refuses any other function.
    sublinear_tf : bool, default=True
        Weigh a term by 1 + ln(count), not by its count.
    use_idf : bool, default=True
        Multiply by ln((1 + texts) / (1 + texts with the term)) + 1.
    norm : {"l2", None}, default="l2"
        Whether to scale each row to unit length.
    n_jobs : int or None, default=1
        Threads, or -1 for every core. The result does not depend on them.

    Attributes
    ----------
    compiled_ : CompiledVectorizer
        The immutable object that `fit` makes, and that does the work of `transform`.

    Examples
    --------
    >>> vectorizer = TextVectorizer()
    >>> vectorizer.fit_transform(["我爱北京", "北京欢迎你"]).shape
    (2, 5)
    >>> vectorizer.get_feature_names_out().tolist()
    ['北京', '我', '爱', '欢迎', '你']
    """

    compiled_: CompiledVectorizer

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
        select: str | ScoreFunction | None = None,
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

    def fit(self, texts: Iterable[Text], y: Iterable[object] | None = None) -> Self:
        """Learn the vocabulary and its weights.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The corpus.
        y : iterable of labels or None, default=None
            One a text. Only `select` needs them.

        Returns
        -------
        self
            The fitted vectorizer.
        """
        self.compiled_ = learn_terms(self, texts, y).vectorizer
        return self

    def fit_transform(
        self, texts: Iterable[Text], y: Iterable[object] | None = None
    ) -> csr_matrix[np.float32]:
        """Do `fit` and then `transform`, but read the texts once.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The corpus.
        y : iterable of labels or None, default=None
            One a text. Only `select` needs them.

        Returns
        -------
        csr_matrix of shape (n_texts, n_terms_)
            One row a text.
        """
        training = learn_terms(self, texts, y)
        self.compiled_ = training.vectorizer
        return training.rows.to_matrix()

    def transform(self, texts: Iterable[Text]) -> csr_matrix[np.float32]:
        """Weigh the known terms of each text.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            One with no known term gets an empty row.

        Returns
        -------
        csr_matrix of shape (n_texts, n_terms_)
            Columns run from the commonest term to the rarest.
        """
        return self._compiled().transform(texts, self.n_jobs).to_matrix()

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Name each column's term: `好` for a word, `[很好]` for an n-gram, `¬好` if negated.

        Parameters
        ----------
        input_features : object, default=None
            Not used. scikit-learn's pipelines pass it.

        Returns
        -------
        ndarray of str, of shape (n_terms_,)
            Chinese is spelt as most of the texts spell it. Letters are in lower case.
        """
        return self._compiled().terms().names()

    @property
    def idf_(self) -> Floats:
        """Each column's inverse document frequency; all ones without `use_idf`."""
        return self._compiled().terms().idf

    @property
    def n_terms_(self) -> int:
        """The number of columns."""
        return self._compiled().n_terms

    @property
    def segmenter_(self) -> Segmenter:
        """The segmenter that `fit` used."""
        return self._compiled().analyzer.segmenter

    def _compiled(self) -> CompiledVectorizer:
        self._require_fitted()
        return self.compiled_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "compiled_")

    def __sklearn_tags__(self) -> Tags:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def _require_savable(self) -> None:
        if callable(self.select):
            selection.require_named(self.select)

    def _state(self) -> State:
        fitted = self._compiled().to_state()
        params = self.get_params(deep=False)
        del params["segmenter"]
        if callable(self.select):  # a file holds no code
            params["select"] = getattr(self.select, "__name__", None)
        if self.stop_words is not None:
            params["stop_words"] = sorted(_core.iter_texts(self.stop_words))
        return {"params": params, "segmenter": snapshot(self.segmenter_), "fitted": fitted}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        segmenter = restore(state["segmenter"])
        vectorizer = cls(segmenter, **state["params"])
        if vectorizer.char_ngrams is not None:  # JSON made a list of it
            shortest, longest = vectorizer.char_ngrams
            vectorizer.char_ngrams = (shortest, longest)
        vectorizer.compiled_ = CompiledVectorizer.from_state(state["fitted"], segmenter)
        return vectorizer


def learn_terms(
    settings: TextVectorizer, texts: Iterable[Text], labels: Iterable[object] | None = None
) -> TrainingSet:
    """Fit by these settings, which stay as they are. The result has the vectorizer and the rows."""
    from pykernel.features.fitting import CountedCorpus, Selection, TrainingSet

    segmenter = default_segmenter() if settings.segmenter is None else settings.segmenter
    if not isinstance(segmenter, Segmenter):
        raise TypeError(
            f"segmenter must be one of pykernel's, not {segmenter!r}: "
            "to use another, pass each text as a list of words"
        )
    score = selection.score_function(settings.select)
    _check_selection(settings, has_labels=labels is not None)
    analyzer = Analyzer(segmenter, _analyzer_settings(settings), _roles(settings, segmenter))
    corpus = CountedCorpus(analyzer, texts, settings.use_idf, settings.n_jobs)
    wanted = Selection(settings.min_df, settings.max_features, score, labels)
    return TrainingSet(corpus, wanted)


def _check_selection(settings: TextVectorizer, *, has_labels: bool) -> None:
    if settings.max_features is not None:
        require_count("max_features", settings.max_features)
    is_share = isinstance(settings.min_df, float) and 0 <= settings.min_df <= 1
    if not is_share:
        require_count("min_df", settings.min_df, 0)
    if settings.select is not None and (settings.max_features is None or not has_labels):
        raise ValueError("select needs max_features, and labels passed to fit")


def _analyzer_settings(settings: TextVectorizer) -> AnalyzerSettings:
    if settings.norm not in ("l2", None):
        raise ValueError(f"norm must be 'l2' or None, not {settings.norm!r}")
    match settings.char_ngrams:
        case None if settings.words:
            shortest = longest = 0
        case None:
            raise ValueError("there would be no terms: set words or char_ngrams")
        case (first, second):
            shortest = require_count("char_ngrams", first)
            longest = require_count("char_ngrams", second)
            if not shortest <= longest <= _core.MAX_GRAM:
                raise ValueError(f"char_ngrams must rise, to at most {_core.MAX_GRAM}")
        case other:
            raise ValueError(f"char_ngrams must be (shortest, longest), not {other!r}")
    return AnalyzerSettings(
        words=bool(settings.words),
        min_gram=shortest,
        max_gram=longest,
        negation=bool(settings.negation),
        redact=bool(settings.redact),
        sublinear=bool(settings.sublinear_tf),
        normalize=settings.norm is not None,
    )


def _roles(settings: TextVectorizer, segmenter: Segmenter) -> Tables:
    require_collection("stop_words", settings.stop_words)
    roles: dict[str, int] = {}
    if settings.negation:
        roles |= dict.fromkeys(negation.TRANSPARENT, Role.TRANSPARENT)
    if settings.stop_words is not None:
        roles |= dict.fromkeys(_core.iter_texts(settings.stop_words), Role.STOP_WORD)
    if settings.negation:  # last, since stop lists often hold 不, which would lose the negation
        roles |= dict.fromkeys(negation.NEGATORS, Role.NEGATOR)
        roles |= dict.fromkeys(negation.EMPHASIS, Role.EMPHASIS)
        roles |= dict.fromkeys(negation.SCOPE_ENDS, Role.SCOPE_END)
    return _core.build_roles(segmenter, roles)
