"""The estimator from texts and labels to a model that serves."""

from __future__ import annotations

from pykernel import _core
from pykernel._checks import require_choice, require_count, require_positive
from pykernel._model import from_state, require_savable, state_of
from pykernel.classify.base import BaseTextClassifier
from pykernel.classify.predictor import LinearPredictor
from pykernel.features import TextVectorizer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Self

    from sklearn.utils import Tags

    from pykernel._container import State
    from pykernel._types import Doubles, Label, LabelArray, Text
    from pykernel.classify.explanation import Evidence, Neighbor
    from pykernel.classify.predictor import TextPredictor
    from pykernel.segment import Segmenter

METHODS = ("linear", "knn", "gis", "centroid", "bayes")
MAX_CLASSES = 1_000


class TextClassifier(BaseTextClassifier):
    """Classifies texts, with calibrated probabilities. Once fitted, threads may share it.

    A text is a str, or a list of words if it is already cut. One with no known term gets the
    class prior.

    Parameters
    ----------
    method : {"linear", "knn", "gis", "centroid", "bayes"}, default="linear"
        "linear" is a variant of NBSVM (Wang and Manning 2012): linear SVMs on features that naive
        Bayes has scaled. "gis" is Zhang's (2013) faster "knn" for long texts. "bayes" is complement
        naive Bayes.
    segmenter : Segmenter or None, default=None
        None is the bundled CRF. It is saved with the model.
    vectorizer : TextVectorizer or None, default=None
        Its settings replace the default features, which are words and character 1- and 2-grams
        with negation. It is copied.
    C : float or None, default=None
        For "linear", how closely to fit the training texts. None chooses it on held-out ones.
    n_neighbors : int, default=10
        For "knn" and "gis", how many texts vote.
    keep_texts : bool, default=False
        For "knn" and "gis", keep the first 60 characters of each training text, as they are, for
        `explain` to show. Whoever has the model can then read them.
    n_jobs : int or None, default=1
        Threads for fitting and for batches, or -1 for every core. The result does not depend on
        them.

    Attributes
    ----------
    vectorizer_ : TextVectorizer
        The fitted features.
    predictor_ : LinearPredictor or NearestPredictor
        The immutable object that `fit` makes, and that does the work of predicting.
    held_out_ : (int, int)
        `n_right` and `n_texts`, among the training texts that `fit` held out. It is not saved.

    Examples
    --------
    >>> classifier = TextClassifier().fit(["质量很好", "质量很差"], ["good", "bad"])
    >>> classifier.predict(["真好"]).tolist()
    ['good']
    """

    vectorizer_: TextVectorizer
    predictor_: TextPredictor

    def __init__(
        self,
        method: str = "linear",
        *,
        segmenter: Segmenter | None = None,
        vectorizer: TextVectorizer | None = None,
        C: float | None = None,
        n_neighbors: int = 10,
        keep_texts: bool = False,
        n_jobs: int | None = 1,
    ) -> None:
        self.method = method
        self.segmenter = segmenter
        self.vectorizer = vectorizer
        self.C = C
        self.n_neighbors = n_neighbors
        self.keep_texts = keep_texts
        self.n_jobs = n_jobs

    def fit(
        self,
        texts: Iterable[Text],
        labels: Iterable[object],
        progress: Callable[[str, int, int], object] | None = None,
    ) -> Self:
        """Learn from labelled texts.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The training texts.
        labels : iterable of labels
            One a text, all str or all integers, of 2 to 1,000 classes. An Enum counts by its value.
        progress : callable or None, default=None
            Called as `progress(stage, done, total)` while the work goes on.

        Returns
        -------
        self
            The fitted classifier.
        """
        from pykernel._labels import encode_labels
        from pykernel.classify import training
        from pykernel.classify.nearest import Openings
        from pykernel.features.vectorizer import learn_terms

        require_choice("method", self.method, METHODS)
        texts = _core.as_texts(texts)
        names, classes = encode_labels(labels, len(texts))
        _check_class_count(len(names))
        if self.C is not None:
            require_positive("C", self.C)
        require_count("n_neighbors", self.n_neighbors)
        progress = progress or _ignore_progress

        progress("finding terms", 0, 1)
        vectorizer = self._new_vectorizer(len(texts))
        rows = learn_terms(vectorizer, texts, classes)
        data = training.LabelledRows(rows, classes, tuple(names.tolist()))

        predictor: TextPredictor
        if self.method in ("knn", "gis"):
            progress("training", 0, 1)
            openings = Openings.of(texts) if self.keep_texts else None
            predictor, score = training.train_nearest(
                data, self.n_neighbors, openings, clustered=self.method == "gis", n_jobs=self.n_jobs
            )
        else:
            learners = training.linear_learners(self.method, self.C, len(names), self.n_jobs)
            predictor, score = training.train_linear(
                data, learners, vectorizer.max_features, progress
            )
        progress("training", 1, 1)

        vectorizer.compiled_ = predictor.vectorizer
        self.vectorizer_ = vectorizer
        self.predictor_ = predictor
        self.held_out_ = score
        return self

    def _new_vectorizer(self, n_texts: int) -> TextVectorizer:
        from pykernel.features.defaults import default_features

        if self.vectorizer is None:
            return default_features(self.segmenter, n_texts, self.n_jobs)
        params = self.vectorizer.get_params(deep=False)
        params["segmenter"] = self.segmenter or self.vectorizer.segmenter
        params["n_jobs"] = self.n_jobs
        return TextVectorizer(**params)

    def predict_one(self, text: Text) -> tuple[Label, float]:
        """Label one text: the quickest way to answer a request.

        Parameters
        ----------
        text : str or list of str
            The text, or its words.

        Returns
        -------
        (label, float)
            The likeliest label, and its probability.
        """
        try:
            return self.predictor_.predict_one(text)
        except AttributeError:
            self._require_fitted()
            raise

    def predict(self, texts: Iterable[Text]) -> LabelArray:
        """Label many texts.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The texts to label.

        Returns
        -------
        ndarray of shape (n_texts,)
            Each text's likeliest label.
        """
        import numpy as np

        best, _ = self._predictor().likeliest(texts, self.n_jobs)
        labels: LabelArray = self.classes_[np.asarray(best)]
        return labels

    def predict_proba(self, texts: Iterable[Text]) -> Doubles:
        """Estimate each class's probability, as calibrated on held-out training texts.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The texts to judge.

        Returns
        -------
        ndarray of shape (n_texts, n_classes)
            Columns are in the order of `classes_`, and rows sum to one.
        """
        return self._predictor().predict_proba(texts, self.n_jobs)

    def explain(self, text: Text, top: int | None = 10) -> list[Evidence] | list[Neighbor]:
        """Show what decided a text's label.

        Parameters
        ----------
        text : str or list of str
            The text, or its words.
        top : int or None, default=10
            How many records to give at most. None gives all.

        Returns
        -------
        list of Evidence, or of Neighbor
            The strongest first: the words, or for "knn" and "gis" the training texts that voted. A
            word's weight is what it adds to the predicted class's lead over the runner-up.
        """
        return self._predictor().explain(text, top)

    @property
    def classes_(self) -> LabelArray:
        """The sorted labels, in the order of the columns of `predict_proba`."""
        from pykernel._labels import label_array

        return label_array(self._predictor().labels)

    @property
    def answers_(self) -> Sequence[Label]:
        """All that `predict` can say: the classes, as Python's own values."""
        return list(self._predictor().labels)

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> list[tuple[Label, float]]:
        predictor = self._predictor()
        best, probabilities = predictor.likeliest(texts, self.n_jobs)
        labels = map(predictor.labels.__getitem__, best.tolist())
        return list(zip(labels, probabilities.tolist(), strict=True))

    def _predictor(self) -> TextPredictor:
        self._require_fitted()
        return self.predictor_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "predictor_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _require_savable(self) -> None:
        self._require_fitted()
        require_savable(self.vectorizer_)

    def _state(self) -> State:
        predictor = self._predictor()
        params = self.get_params(deep=False)
        del params["segmenter"]
        del params["vectorizer"]
        return {
            "params": params,
            "own_vectorizer": self.vectorizer is not None,
            "vectorizer": state_of(self.vectorizer_),
            "labels": predictor.labels,
            predictor.kind: predictor.to_state(),
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        vectorizer = from_state(TextVectorizer, state["vectorizer"])
        template = vectorizer if state["own_vectorizer"] else None
        classifier = cls(segmenter=vectorizer.segmenter_, vectorizer=template, **state["params"])

        predictor_class: type[TextPredictor] = LinearPredictor
        if LinearPredictor.kind not in state:
            from pykernel.classify.nearest import NearestPredictor

            predictor_class = NearestPredictor
        classifier.vectorizer_ = vectorizer
        classifier.predictor_ = predictor_class.from_state(
            state[predictor_class.kind], vectorizer.compiled_, tuple(state["labels"])
        )
        return classifier


def _check_class_count(n_classes: int) -> None:
    if n_classes < 2:
        raise ValueError(f"training needs texts of at least two classes, but got {n_classes}")
    if n_classes > MAX_CLASSES:
        raise ValueError(
            f"the labels name {n_classes:,} classes, and the limit is {MAX_CLASSES:,}: "
            "are they the right column?"
        )


def _ignore_progress(stage: str, done: int, total: int) -> None:
    pass
