"""What every classifier of texts offers. The commands know classifiers only by this."""

from __future__ import annotations

from pykernel._estimator import Estimator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import ClassVar, Self

    from numpy.typing import ArrayLike
    from sklearn.utils import Tags

    from pykernel._types import Doubles, Label, LabelArray, Prediction


class BaseTextClassifier(Estimator):
    """A classifier of texts, by topic or by sentiment."""

    reads_titles: ClassVar[bool] = False  # beside each text
    finds_emotions: ClassVar[bool] = False

    n_jobs: int | None
    held_out_: tuple[int, int] | None = None  # (right, all), if `fit` scores texts that it held out
    fit: Callable[..., Self]  # takes the texts, and their labels or None

    @property
    def classes_(self) -> LabelArray:
        """The classes, in the order of the columns of `predict_proba`."""
        raise NotImplementedError

    @property
    def answers_(self) -> Sequence[Label]:
        """All that `predict` can say: the classes, and "neutral" or "none" if it can abstain."""
        labels: list[Label] = self.classes_.tolist()
        return labels

    @property
    def gives_several(self) -> bool:
        """Whether it learnt several labels a text."""
        return False

    def predict(self, texts: Iterable[str]) -> LabelArray:
        raise NotImplementedError

    def predict_proba(self, texts: Iterable[str]) -> Doubles:
        raise NotImplementedError

    def predict_many(
        self,
        texts: Iterable[str],
        titles: Iterable[str] | None = None,
        *,
        allow_neutral: bool = True,
    ) -> Sequence[Prediction]:
        """Do `predict_one` for many texts, on `n_jobs` threads.

        Parameters
        ----------
        texts : iterable of str
            The texts to label.
        titles : iterable of str or None, default=None
            One a text, for a model that `reads_titles`. Any other refuses them.
        allow_neutral : bool, default=True
            If not, a model of polarity has to choose a side.

        Returns
        -------
        list of (label, float)
            Each text's label, and its probability.
        """
        if titles is not None and not self.reads_titles:
            raise TypeError(f"a {type(self).__name__} reads no titles: join each to its text")
        return self._predict_many(texts, titles, allow_neutral)

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> Sequence[Prediction]:
        raise NotImplementedError

    def respell(self, labels: Iterable[object]) -> Sequence[Label]:
        """Spell labels as this model does. An emotion may be named in either language, or by code.

        Parameters
        ----------
        labels : iterable of labels
            Such as those of a test set.

        Returns
        -------
        list of labels
            In the same order, to compare with the model's answers.
        """
        from pykernel._labels import plain_labels

        return plain_labels(labels)

    def score(
        self, texts: Iterable[str], labels: Iterable[object], sample_weight: ArrayLike | None = None
    ) -> float:
        """Measure the accuracy.

        Parameters
        ----------
        texts : iterable of str
            The test texts.
        labels : iterable of labels
            The right answer for each.
        sample_weight : array-like of shape (n_texts,) or None, default=None
            How much each text counts. None counts them alike.

        Returns
        -------
        float
            The share of the labels that is predicted rightly.
        """
        from pykernel._labels import accuracy

        predicted, truth = self._compared(texts, labels)
        return accuracy(predicted, truth, sample_weight)

    def _compared(
        self, texts: Iterable[str], labels: Iterable[object]
    ) -> tuple[LabelArray, Iterable[object]]:
        """The answers and the labels, as `score` is to compare them."""
        return self.predict(texts), labels

    def __sklearn_tags__(self) -> Tags:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type = "classifier"
        tags.classifier_tags = ClassifierTags()
        return tags
