"""From texts and labels to a model that serves."""

from __future__ import annotations

from pykernel._checks import require_choice
from pykernel._estimator import Estimator
from pykernel.classify.predictor import LinearPredictor
from pykernel.features import TextVectorizer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Self

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from pykernel._container import State
    from pykernel.classify.explanation import Evidence, Neighbor
    from pykernel.classify.nearest import NearestPredictor
    from pykernel.features.vectorizer import Text
    from pykernel.segment import Segmenter

METHODS = ("linear", "knn", "gis", "centroid", "bayes")


class TextClassifier(Estimator):
    """Classifies texts, with calibrated probabilities. Once fitted, threads may share it.

    A text is a str, or a list of words if it is already cut. One with no known term gets the
    class prior.

    Parameters
    ----------
    method : "linear" (support vector machines), "knn", "gis" (a faster "knn" for long texts),
        "centroid" or "bayes".
    segmenter : by default the bundled CRF. It is saved with the model.
    vectorizer : a TextVectorizer whose settings replace the default features. It is copied.
    C : for "linear", how closely to fit the training texts; by default chosen on held-out ones.
    n_neighbors : for "knn" and "gis", how many texts vote.
    keep_texts : for "knn" and "gis", keep the first 60 characters of each training text, as they
        are, for `explain` to show. Whoever has the model can then read them.
    n_jobs : threads for fitting and for batches. The result does not depend on them.

    Attributes
    ----------
    held_out_ : (n_right, n_texts) among the training texts that `fit` held out. It is not saved.

    >>> classifier = TextClassifier().fit(["质量很好", "质量很差"], ["good", "bad"])
    >>> classifier.predict(["真好"]).tolist()
    ['good']
    """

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
        labels: Iterable[Any],
        progress: Callable[[str, int, int], object] | None = None,
    ) -> Self:
        """Learn from texts and their labels, all str or all integers. An Enum counts by its value.

        `progress(stage, done, total)` is called as the work goes on.
        """
        from pykernel.classify.training import train

        require_choice("method", self.method, METHODS)
        self._predictor, self.held_out_ = train(self, texts, labels, progress or (lambda *_: None))
        return self

    def predict_one(self, text: Text) -> tuple[Any, float]:
        """The likeliest label and its probability: the quickest way to answer one request."""
        try:
            return self._predictor.predict_one(text)
        except AttributeError:
            self._require_fitted()
            raise

    def predict(self, texts: Iterable[Text]) -> NDArray[Any]:
        """Each text's likeliest label."""
        import numpy as np

        best, _ = self._fitted().likeliest(texts, self.n_jobs)
        labels: NDArray[Any] = self.classes_[np.asarray(best)]
        return labels

    def predict_proba(self, texts: Iterable[Text]) -> NDArray[np.float64]:
        """(texts, classes), with columns in the order of `classes_`."""
        return self._fitted().predict_proba(texts, self.n_jobs)

    def score(
        self, texts: Iterable[Text], labels: Iterable[Any], sample_weight: ArrayLike | None = None
    ) -> float:
        """The share of labels predicted rightly."""
        from pykernel._labels import accuracy

        return accuracy(self.predict(texts), labels, sample_weight)

    def explain(self, text: Text, top: int | None = 10) -> list[Evidence] | list[Neighbor]:
        """What decided, strongest first: the words, or the training texts that voted.

        A word's weight is what it adds to the predicted class's lead over the runner-up.
        """
        return self._fitted().explain(text, top)

    @property
    def classes_(self) -> NDArray[Any]:
        from pykernel._labels import label_array

        return label_array(self._fitted().labels)

    @property
    def vectorizer_(self) -> TextVectorizer:
        return self._fitted().vectorizer

    def _fitted(self) -> LinearPredictor | NearestPredictor:
        self._require_fitted()
        return self._predictor

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_predictor")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        tags.target_tags.required = True
        return tags

    def _require_savable(self) -> None:
        self.vectorizer_._require_savable()

    def _state(self) -> State:
        predictor = self._fitted()
        params = self.get_params(deep=False)
        del params["segmenter"]
        return {
            "params": params,
            "own_vectorizer": params.pop("vectorizer") is not None,
            "vectorizer": predictor.vectorizer._state(),
            "labels": predictor.labels,
            predictor.kind: predictor.tables,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        vectorizer, labels = TextVectorizer._from_state(state["vectorizer"]), tuple(state["labels"])
        template = vectorizer if state["own_vectorizer"] else None
        classifier = cls(segmenter=vectorizer.segmenter_, vectorizer=template, **state["params"])
        if "linear" in state:
            classifier._predictor = LinearPredictor(vectorizer, labels, state["linear"])
        else:
            from pykernel.classify.nearest import NearestPredictor

            classifier._predictor = NearestPredictor(vectorizer, labels, state["nearest"])
        return classifier
