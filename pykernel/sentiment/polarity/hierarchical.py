"""A document's polarity from its sentences and paragraphs (Fan, An and Li)."""

from collections.abc import Iterable, Sequence
from typing import Self

from pykernel import _core
from pykernel._checks import require_choice
from pykernel._labels import label_array
from pykernel._types import Doubles, Label, LabelArray
from pykernel.segment import Segmenter
from pykernel.sentiment.base import BaseSentimentClassifier
from pykernel.sentiment.binary import binary_proba, likelier_of_each, two_classes
from pykernel.sentiment.lexicon import Lexicon
from pykernel.sentiment.polarity.hierarchy_predictor import HierarchyPredictor, Verdict
from pykernel.sentiment.polarity.outline import Outline
from pykernel.sentiment.polarity.rules import RuleScorer


class HierarchicalPolarity(BaseSentimentClassifier[HierarchyPredictor]):
    """Judges sentences with two CRFs, paragraphs by their sentences, and documents by those.

    The method is Fan, An and Li's. The first CRF marks each sentence subjective or objective, and
    the second gives its polarity. A line break ends a paragraph.

    Parameters
    ----------
    lexicon : Lexicon or None, default=None
        None is the bundled one.
    method : {"linear", "paper"}, default="linear"
        "linear" gives the CRFs each sentence's score by an SVM too, and adds up their log odds; a
        title is a paragraph. "paper" gives them only the lexicon's words, and each paragraph has
        one vote.
    weighting : {"q", "contribution"} or None, default=None
        Of the paragraphs. "q" gives the first and last 1.6, and the others 1. "contribution" is
        α · (1 + (topic sentences + sentences like the title) / sentences), with α above 1 for the
        first and last, set on the training texts. None is "contribution" for "paper", else "q".
    segmenter : Segmenter or None, default=None
        None is the bundled CRF. It is saved with the model.
    n_jobs : int or None, default=1
        Threads for fitting and for batches, or -1 for every core.
    """

    METHODS = ("linear", "paper")
    reads_titles = True
    _load_predictor = staticmethod(HierarchyPredictor.from_state)

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "linear",
        weighting: str | None = None,
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.weighting = weighting
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable[object],
        titles: Iterable[str] | None = None,
        sentence_labels: Iterable[Sequence[object] | None] | None = None,
    ) -> Self:
        """Learn from labelled documents.

        Parameters
        ----------
        texts : iterable of str
            The training documents.
        labels : iterable of labels
            One a text, of two classes.
        titles : iterable of str or None, default=None
            One a text. A missing one counts as empty.
        sentence_labels : iterable of lists or None, default=None
            For each text, a label for each of its `sentences`: one of the classes, or "objective".
            Where there is None, the sentences take their document's label.

        Returns
        -------
        self
            The fitted model.
        """
        from pykernel.sentiment.polarity.hierarchy_training import Documents, train_hierarchy

        lexicon = self._checked_lexicon()
        weighting = self.weighting or ("contribution" if self.method == "paper" else "q")
        require_choice("weighting", weighting, ("q", "contribution"))
        texts = _core.as_texts(texts)
        titles = _checked_titles(titles, len(texts))
        names, classes = two_classes(labels, len(texts))
        self.predictor_ = train_hierarchy(
            Documents(texts, titles, classes, names, sentence_labels),
            RuleScorer.of(lexicon, self._chosen_segmenter()),
            with_svm=self.method == "linear",
            weighting=weighting,
            n_jobs=self.n_jobs,
        )
        return self

    def predict_proba(self, texts: Iterable[str], titles: Iterable[str] | None = None) -> Doubles:
        """Estimate each class's probability. A text with nothing to go by gets the class prior.

        Parameters
        ----------
        texts : iterable of str
            The documents to judge.
        titles : iterable of str or None, default=None
            One a text.

        Returns
        -------
        ndarray of shape (n_texts, 2)
            Columns are in the order of `classes_`.
        """
        predictor = self._predictor()
        texts = _core.as_texts(texts)
        analysis = predictor.analyse(texts, _checked_titles(titles, len(texts)), self.n_jobs)
        return binary_proba(predictor.log_odds(analysis))

    def predict(self, texts: Iterable[str], titles: Iterable[str] | None = None) -> LabelArray:
        """Label many documents.

        Parameters
        ----------
        texts : iterable of str
            The documents to label.
        titles : iterable of str or None, default=None
            One a text.

        Returns
        -------
        ndarray of shape (n_texts,)
            Each document's likelier label.
        """
        labels: LabelArray = self.classes_[self.predict_proba(texts, titles).argmax(axis=1)]
        return labels

    def predict_one(self, text: str, title: str | None = None) -> tuple[Label, float]:
        """Label one document.

        Parameters
        ----------
        text : str
            The document.
        title : str or None, default=None
            Its title.

        Returns
        -------
        (label, float)
            The likelier label, and its probability.
        """
        has_title = title is not None and not _core.is_missing(title)
        return self._predictor().predict_one(text, title if has_title else None)

    def sentences(self, text: str) -> list[str]:
        """Split a document as the model does.

        Parameters
        ----------
        text : str
            The document.

        Returns
        -------
        list of str
            The sentences that `sentence_labels` are for.
        """
        if self.__sklearn_is_fitted__():
            rules = self.predictor_.rules
        else:
            rules = RuleScorer.of(self._checked_lexicon(), self._chosen_segmenter())
        return Outline.of([text], None, rules).sentence_texts

    def explain(self, text: str, title: str | None = None) -> Verdict:
        """Show how a document's parts gave its label.

        Parameters
        ----------
        text : str
            The document.
        title : str or None, default=None
            Its title.

        Returns
        -------
        Verdict
            The `label` and its `probability`; and the `paragraphs`, each with its label, weight,
            offsets and `sentences`.
        """
        return self._predictor().explain(text, None if _core.is_missing(title) else title)

    @property
    def classes_(self) -> LabelArray:
        """The two labels, in the order of the columns of `predict_proba`."""
        return label_array(self._predictor().labels)

    def _predict_many(
        self, texts: Iterable[str], titles: Iterable[str] | None, allow_neutral: bool
    ) -> list[tuple[Label, float]]:
        return likelier_of_each(self.answers_, self.predict_proba(texts, titles))


def _checked_titles(titles: Iterable[str] | None, n_texts: int) -> Sequence[str] | None:
    if titles is None:
        return None
    filled = ["" if _core.is_missing(title) else title for title in _core.as_texts(titles)]
    if len(filled) != n_texts:
        raise ValueError(f"there are {n_texts} texts but {len(filled)} titles")
    return filled
