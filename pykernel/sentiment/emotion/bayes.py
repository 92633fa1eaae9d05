"""The estimator of emotions from an ontology of words (Liu and Huang 2016)."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from pykernel import _core
from pykernel.segment import Segmenter
from pykernel.sentiment.base import SelfFittingClassifier
from pykernel.sentiment.emotion.base import BaseEmotionClassifier
from pykernel.sentiment.emotion.intensities import multinomial, weighted
from pykernel.sentiment.emotion.ontology import NONE, Ontology, label_keys
from pykernel.sentiment.emotion.predictors import EmotionPredictor
from pykernel.sentiment.lexicon import Lexicon

ENVY = "NK"


class BayesEmotion(BaseEmotionClassifier, SelfFittingClassifier[EmotionPredictor]):
    """Scores emotions by their words, with negation and degree. It works before it is fitted.

    Parameters
    ----------
    lexicon : Lexicon or None, default=None
        With emotion categories, DUTIR's or your own. None is the bundled one.
    method : {"weighted", "paper"}, default="weighted"
        "paper" is Liu and Huang's (2016) multinomial naive Bayes, whose counts are the intensities;
        labelled texts add their words to those counts. "weighted" adds up the intensities, and uses
        that Bayes model over characters; from labelled texts it learns an SVM, and how far to trust
        it and the lexicon.
    fine : bool, default=False
        Use the 21 categories (the paper drops envy), not the 7 classes.
    language : {"en", "zh"}, default="en"
        Of the names of DUTIR's emotions.
    segmenter : Segmenter or None, default=None
        None is the bundled CRF. It is saved with the model.
    n_jobs : int or None, default=1
        Threads for fitting and for batches, or -1 for every core.

    Examples
    --------
    >>> BayesEmotion().predict(["今天真高兴", "今天不高兴", "今天星期三"]).tolist()
    ['happiness', 'sadness', 'none']
    """

    METHODS = ("weighted", "paper")

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "weighted",
        fine: bool = False,
        language: str = "en",
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.fine = fine
        self.language = language
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(
        self, texts: Iterable[str] | None = None, labels: Iterable[object] | None = None
    ) -> Self:
        """Learn from the lexicon, and from labelled texts if there are any.

        Parameters
        ----------
        texts : iterable of str or None, default=None
            The training texts.
        labels : iterable of str or None, default=None
            One a text: an emotion, in either language or by DUTIR's code, or "none".

        Returns
        -------
        self
            The fitted model.
        """
        lexicon = self._checked_lexicon()
        segmenter = self._chosen_segmenter()
        posts = () if texts is None else _core.as_texts(texts)
        keys = [] if labels is None else label_keys(labels, fine=self.fine)
        if len(keys) != len(posts):
            raise ValueError(f"there are {len(posts)} texts but {len(keys)} labels")
        without = [ENVY] if self.method == "paper" else []
        ontology = Ontology.of(lexicon, fine=self.fine, without=without, more=set(keys) - {NONE})
        numbers = [-1 if key == NONE else ontology.keys.index(key) for key in keys]
        classes = np.array(numbers, np.int32)

        modifiers = lexicon.modifiers()
        if self.method == "paper":
            self.predictor_ = multinomial(ontology, modifiers, segmenter, posts, classes)
        elif posts:
            from pykernel.sentiment.emotion.supervised import train_supervised

            bundled = Ontology.of(Lexicon.bundled(), fine=self.fine)
            self.predictor_ = train_supervised(
                (ontology, bundled), modifiers, segmenter, posts, classes, self.n_jobs
            )
        else:
            self.predictor_ = weighted(ontology, modifiers, segmenter)
        self._has_learnt_from_texts = bool(posts)
        return self
