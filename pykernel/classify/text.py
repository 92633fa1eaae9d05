"""The estimator from texts and labels to a model that serves."""

from __future__ import annotations

lazy import numpy as np

from pykernel import _core
from pykernel._checks import require_choice, require_count, require_positive, require_share
from pykernel._model import from_state, require_savable, state_of
from pykernel.classify.base import BaseTextClassifier
from pykernel.classify.predictor import LinearPredictor
from pykernel.features import TextVectorizer, WordVectors, default_vectors
from pykernel.segment import default_segmenter
lazy from pykernel._labels import label_array, label_sets, plain_label
lazy from pykernel.classify import self_training, training
lazy from pykernel.classify.calibration import Calibration
lazy from pykernel.classify.dense import ENOUGH_TO_CHOOSE
lazy from pykernel.classify.examples import Examples, Features
lazy from pykernel.classify.multilabel import MultiLabelPredictor
lazy from pykernel.classify.multilabel_training import train_multilabel
lazy from pykernel.classify.nearest import NearestPredictor, Openings
lazy from pykernel.classify.polarity_feature import useful_polarity
lazy from pykernel.features.defaults import default_features
lazy from pykernel.features.vectorizer import learn_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Self

    from numpy.typing import ArrayLike
    from sklearn.utils import Tags

    from pykernel._container import State
    from pykernel._types import Doubles, Label, LabelArray, Prediction, Text
    from pykernel.classify.explanation import Evidence, Neighbor
    from pykernel.classify.gated import GatedPredictor
    from pykernel.classify.predictor import TextPredictor
    from pykernel.segment import Segmenter

METHODS = ("linear", "knn", "gis", "centroid", "bayes")
# Past this mean length in characters, word vectors added nothing on training texts.
LONG_DOCUMENT = 1_000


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
    vectors : "auto", WordVectors or None, default="auto"
        Word vectors, by which a linear model knows words that its training texts lack. Their weight
        is chosen on held-out texts. "auto" is the bundled ones, for "linear" with the default
        features, unless the texts are long documents; and where up to 1,000 texts differ by
        sentiment, the bundled polarity model too. They are saved with the model.
    class_weight : "balanced", dict or None, default=None
        What to multiply each class's probability by. "balanced" divides out its share of the
        training texts, so that rare classes are found as readily as common ones.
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
    predictor_ : LinearPredictor, NearestPredictor or MultiLabelPredictor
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
    predictor_: TextPredictor | MultiLabelPredictor

    def __init__(
        self,
        method: str = "linear",
        *,
        segmenter: Segmenter | None = None,
        vectorizer: TextVectorizer | None = None,
        vectors: str | WordVectors | None = "auto",
        class_weight: str | Mapping[Label, float] | None = None,
        C: float | None = None,
        n_neighbors: int = 10,
        keep_texts: bool = False,
        n_jobs: int | None = 1,
    ) -> None:
        self.method = method
        self.segmenter = segmenter
        self.vectorizer = vectorizer
        self.vectors = vectors
        self.class_weight = class_weight
        self.C = C
        self.n_neighbors = n_neighbors
        self.keep_texts = keep_texts
        self.n_jobs = n_jobs

    def fit(
        self,
        texts: Iterable[Text],
        labels: Iterable[object],
        sample_weight: ArrayLike | None = None,
        unlabelled: Iterable[Text] | None = None,
        progress: Callable[[str, int, int], object] | None = None,
    ) -> Self:
        """Learn from labelled texts.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The training texts.
        labels : iterable of labels
            One a text, all str or all integers, of 2 to 1,000 classes. An Enum counts by its value.
            With a list of labels for each text, "linear" learns to give several.
        sample_weight : array-like of shape (n_texts,) or None, default=None
            How much each text counts, against the others. None counts them alike.
        unlabelled : iterable of str or None, default=None
            More texts of the same kind. The model labels them, and learns again with those that it
            is surer of. It helps most where the labelled texts are few, and the classes are topics.
        progress : callable or None, default=None
            Called as `progress(stage, done, total)` while the work goes on.

        Returns
        -------
        self
            The fitted classifier.
        """
        require_choice("method", self.method, METHODS)
        examples = Examples.read(texts, labels, sample_weight)
        extra = () if unlabelled is None else _core.as_texts(unlabelled)
        self._check_settings(examples, is_weighted=sample_weight is not None, has_extra=bool(extra))
        class_weights = examples.class_weights(self.class_weight)
        progress = progress or _ignore_progress

        progress("finding terms", 0, 1)
        vectorizer = self._new_vectorizer(len(examples.texts))
        features = self._features(vectorizer, examples)
        predictor: TextPredictor | MultiLabelPredictor
        if examples.several:
            predictor, score = train_multilabel(
                examples, features, self.C, lambda: progress("validating", 0, 1), self.n_jobs
            )
        elif self.method in ("knn", "gis"):
            progress("training", 0, 1)
            predictor, score = training.train_nearest(
                examples,
                features.terms,
                self.n_neighbors,
                Openings.of(examples.texts) if self.keep_texts else None,
                class_weights,
                clustered=self.method == "gis",
                n_jobs=self.n_jobs,
            )
        else:
            cost = self.C
            if cost is None and features.ridge and len(examples.texts) < ENOUGH_TO_CHOOSE:
                cost = training.FEW_TEXTS_COST
            learners = training.linear_learners(self.method, cost, examples, self.n_jobs)
            plan, score = training.plan_linear(examples, features, learners, progress)
            progress("training", 0, 1)
            if extra:
                first = training.train_linear(examples, features, plan, np.empty(0))
                to_guess, reserved = self_training.reserve(extra)
                guesses = first.scores(to_guess, self.n_jobs)
                examples = self_training.with_sure_guesses(examples, to_guess, guesses)
                vectorizer = self._new_vectorizer(len(examples.texts))
                features = self._features(vectorizer, examples)
                plan = self._second_plan(examples, features, plan, first, reserved)
            predictor = training.train_linear(examples, features, plan, class_weights)

        vectorizer.compiled_ = predictor.vectorizer
        self.vectorizer_ = vectorizer
        self.predictor_ = predictor
        self.held_out_ = score
        progress("training", 1, 1)
        return self

    def _check_settings(self, examples: Examples, *, is_weighted: bool, has_extra: bool) -> None:
        if self.C is not None:
            require_positive("C", self.C)
        require_count("n_neighbors", self.n_neighbors)
        has_vectors = isinstance(self.vectors, WordVectors)
        if not (has_vectors or self.vectors is None or self.vectors == "auto"):
            raise ValueError(f"vectors must be 'auto', None or WordVectors, not {self.vectors!r}")
        if examples.several and self.method != "linear":
            raise ValueError(f"several labels a text need the method linear, not {self.method}")
        if examples.several and has_extra:
            raise ValueError("unlabelled texts are for one label a text, not for several")
        if self.method in ("knn", "gis") and (has_vectors or is_weighted or has_extra):
            raise ValueError(
                f"{self.method} takes no vectors, sample weights or unlabelled texts: use linear"
            )

    def _features(self, vectorizer: TextVectorizer, examples: Examples) -> Features:
        classes = None if examples.several else examples.classes
        terms = learn_terms(vectorizer, examples.texts, classes)
        vectors = self._chosen_vectors(examples.texts)
        polarity = None if vectors is None else self._chosen_polarity(examples)
        return Features.of(examples, terms, vectors, polarity, self.n_jobs)

    def _second_plan(
        self,
        examples: Examples,
        features: Features,
        plan: training.Plan,
        first: LinearPredictor,
        reserved: Sequence[Text],
    ) -> training.Plan:
        """For the examples that the `first` model's guesses have joined."""
        cost = self.C or self_training.COST
        (learn,) = training.linear_learners(self.method, cost, examples, self.n_jobs)
        if len(reserved) < self_training.FEWEST_RESERVED:
            return plan._replace(learn=learn)
        raw = training.Plan(learn, plan.dense_weight, Calibration())
        second = training.train_linear(examples, features, raw, np.empty(0))
        confidences = first.predict_proba(reserved, self.n_jobs).max(axis=1)
        scores = second.scores(reserved, self.n_jobs)
        return raw._replace(calibration=self_training.as_sure_as(confidences, scores))

    def _chosen_vectors(self, texts: Sequence[Text]) -> WordVectors | None:
        if not isinstance(self.vectors, str):
            return self.vectors
        is_default = self.method == "linear" and self.vectorizer is None
        are_short = sum(map(len, texts)) < LONG_DOCUMENT * len(texts)
        return default_vectors() if is_default and are_short else None

    def _chosen_polarity(self, examples: Examples) -> GatedPredictor | None:
        """It goes with the bundled vectors, and needs the bundled segmenter."""
        has_defaults = self.vectors == "auto" and self.segmenter in (None, default_segmenter())
        if examples.several or not has_defaults:
            return None
        return useful_polarity(examples.texts, examples.classes, self.n_jobs)

    def _new_vectorizer(self, n_texts: int) -> TextVectorizer:
        if self.vectorizer is None:
            return default_features(self.segmenter, n_texts, self.n_jobs)
        params = self.vectorizer.get_params(deep=False)
        params["segmenter"] = self.segmenter or self.vectorizer.segmenter
        params["n_jobs"] = self.n_jobs
        return TextVectorizer(**params)

    def predict_one(self, text: Text) -> Prediction:
        """Label one text: the quickest way to answer a request.

        Parameters
        ----------
        text : str or list of str
            The text, or its words.

        Returns
        -------
        (label, float)
            The likeliest label and its probability; with several labels a text, a list of each.
        """
        try:
            return self.predictor_.predict_one(text)
        except AttributeError:
            self._require_fitted()
            raise

    def predict(self, texts: Iterable[Text], min_probability: float = 0) -> LabelArray:
        """Label many texts.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The texts to label.
        min_probability : float, default=0
            Give None in place of a label that is less likely than this.

        Returns
        -------
        ndarray of shape (n_texts,)
            Each text's likeliest label. A model of several labels gives a list for each text, the
            likeliest first, without those under `min_probability`.
        """
        least = require_share("min_probability", min_probability)
        predictor = self._predictor()
        if isinstance(predictor, MultiLabelPredictor):
            found = predictor.predict_many(_core.as_texts(texts), self.n_jobs)
            lists = (labels[: sum(each >= least for each in shares)] for labels, shares in found)
            return np.fromiter(lists, object, len(found))
        best, probabilities = predictor.likeliest(texts, self.n_jobs)
        labels: LabelArray = self.classes_[np.asarray(best)]
        if least:
            labels = labels.astype(object)
            labels[np.asarray(probabilities) < least] = None
        return labels

    def decision_function(self, texts: Iterable[Text]) -> Doubles:
        """Score each class, as the model does before it makes probabilities.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The texts to judge.

        Returns
        -------
        ndarray of shape (n_texts, n_classes), or (n_texts,) for two classes
            Higher is likelier. For two classes it is the second's lead, as in scikit-learn; for
            several labels a text, each one's log odds. With a `class_weight`, they are the logs of
            the probabilities.
        """
        predictor = self._predictor()
        if self.class_weight is None:
            scores = predictor.scores(texts, self.n_jobs)
        else:
            scores = np.log(predictor.predict_proba(texts, self.n_jobs).clip(min=1e-300))
        is_binary = len(predictor.labels) == 2 and not self.gives_several
        return scores[:, 1] - scores[:, 0] if is_binary else scores

    def predict_proba(self, texts: Iterable[Text]) -> Doubles:
        """Estimate each class's probability, as calibrated on held-out training texts.

        Parameters
        ----------
        texts : iterable of str, or of lists of words
            The texts to judge.

        Returns
        -------
        ndarray of shape (n_texts, n_classes)
            Columns are in the order of `classes_`. With one label a text, rows sum to one.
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
        return label_array(self._predictor().labels)

    @property
    def answers_(self) -> Sequence[Label]:
        """All that `predict` can say: the classes, as Python's own values."""
        return list(self._predictor().labels)

    @property
    def gives_several(self) -> bool:
        """Whether it learnt several labels a text."""
        return self._predictor().kind == "several"

    @property
    def thresholds_(self) -> Doubles:
        """With several labels a text, the probability that each of `classes_` must reach."""
        predictor = self._predictor()
        if not isinstance(predictor, MultiLabelPredictor):
            raise AttributeError("only a model of several labels a text has thresholds")
        return np.array([_core.logistic(each) for each in predictor.thresholds])

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> Sequence[Prediction]:
        predictor = self._predictor()
        if isinstance(predictor, MultiLabelPredictor):
            return predictor.predict_many(_core.as_texts(texts), self.n_jobs)
        best, probabilities = predictor.likeliest(texts, self.n_jobs)
        labels = map(predictor.labels.__getitem__, best.tolist())
        return list(zip(labels, probabilities.tolist(), strict=True))

    def _compared(
        self, texts: Iterable[str], labels: Iterable[object]
    ) -> tuple[LabelArray, Iterable[object]]:
        if not self.gives_several:
            return super()._compared(texts, labels)
        given, sets = label_sets(labels)
        truth = [[each] for each in self.respell(given)] if sets is None else sets
        found = [frozenset(each) for each in self.predict(texts)]
        return np.fromiter(found, object, len(found)), map(frozenset, truth)

    def _predictor(self) -> TextPredictor | MultiLabelPredictor:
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
        if hasattr(self.class_weight, "items"):  # JSON's keys are all str
            pairs = params["class_weight"].items()
            params["class_weight"] = [(plain_label(label), weight) for label, weight in pairs]
        state = {
            "params": params,
            "own_vectorizer": self.vectorizer is not None,
            "vectorizer": state_of(self.vectorizer_),
            "labels": predictor.labels,
            predictor.kind: predictor.to_state(),
        }
        if predictor.vectors is not None:
            state["vectors"] = predictor.vectors.embedding_tables
        if isinstance(self.vectors, WordVectors):
            params["vectors"] = "given"
            # Any other are unused, or were set since `fit`.
            key = "vectors" if self.vectors is predictor.vectors else "given_vectors"
            state[key] = self.vectors.tables
        return state

    @classmethod
    def _from_state(cls, state: State) -> Self:
        vectorizer = from_state(TextVectorizer, state["vectorizer"])
        segmenter = vectorizer.segmenter_
        vectors = WordVectors(segmenter, state["vectors"]) if "vectors" in state else None
        params = state["params"] | {"segmenter": segmenter}
        params["vectorizer"] = vectorizer if state["own_vectorizer"] else None
        if params.get("vectors") == "given":
            unused = state.get("given_vectors")
            params["vectors"] = WordVectors(segmenter, unused) if unused else vectors
        if isinstance(params.get("class_weight"), list):
            params["class_weight"] = dict(params["class_weight"])

        kind: type[TextPredictor | MultiLabelPredictor]
        if LinearPredictor.kind in state:
            kind = LinearPredictor
        else:
            kind = MultiLabelPredictor if MultiLabelPredictor.kind in state else NearestPredictor
        classifier = cls(**params)
        classifier.vectorizer_ = vectorizer
        classifier.predictor_ = kind.from_state(
            state[kind.kind], vectorizer.compiled_, tuple(state["labels"]), vectors
        )
        return classifier


def _ignore_progress(stage: str, done: int, total: int) -> None:
    pass
