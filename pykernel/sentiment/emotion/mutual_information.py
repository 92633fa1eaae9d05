"""The estimator of emotions from how words keep company with an ontology's (Chen and Li 2015)."""

from collections.abc import Iterable
from typing import Self

from pykernel._checks import require_choice, require_count
from pykernel.features.matcher import Matcher
from pykernel.segment import Segmenter
from pykernel.sentiment.emotion.base import BaseEmotionClassifier
from pykernel.sentiment.emotion.ontology import Ontology
from pykernel.sentiment.emotion.predictors import CentralityPredictor
from pykernel.sentiment.emotion.smoothed_pmi import train_smoothed
from pykernel.sentiment.lexicon import Lexicon


class MIEmotion(BaseEmotionClassifier):
    """Learns from unlabelled texts what every word says of each emotion.

    A lexicon's words are tags of their categories. Fitting compiles each word's PMI with them into
    a table, so predicting needs no corpus and changes nothing.

    Parameters
    ----------
    lexicon : Lexicon or None, default=None
        With emotion categories, DUTIR's or your own. None is the bundled one.
    method : {"smoothed", "paper"}, default="smoothed"
        "smoothed" sums each word's smoothed PMI with all of a category's tags. "paper" is Chen and
        Li's (2015): it keeps a few tags, updates the words' weights, and chooses by degree
        centrality.
    sampling : {"cluster", "random", "names"}, default="cluster"
        How the paper's form keeps its tags: the exemplars of their clusters, at random, or only
        the categories' names.
    n_tags : int, default=10
        How many it keeps, at most, for each category.
    fine : bool, default=False
        Use the 21 categories, not the 7 classes.
    language : {"en", "zh"}, default="en"
        Of the names of DUTIR's emotions.
    random_state : int or None, default=0
        Seeds the sampling.
    segmenter : Segmenter or None, default=None
        None is the bundled CRF. It is saved with the model.
    n_jobs : int or None, default=1
        Threads for fitting and for batches, or -1 for every core.
    """

    METHODS = ("smoothed", "paper")

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        method: str = "smoothed",
        sampling: str = "cluster",
        n_tags: int = 10,
        fine: bool = False,
        language: str = "en",
        random_state: int | None = 0,
        segmenter: Segmenter | None = None,
        n_jobs: int | None = 1,
    ) -> None:
        self.lexicon = lexicon
        self.method = method
        self.sampling = sampling
        self.n_tags = n_tags
        self.fine = fine
        self.language = language
        self.random_state = random_state
        self.segmenter = segmenter
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        """Learn from unlabelled texts.

        Parameters
        ----------
        texts : iterable of str
            They are read once, so a generator will do.
        y : object, default=None
            Not used. scikit-learn's pipelines pass it.

        Returns
        -------
        self
            The fitted model.
        """
        lexicon = self._checked_lexicon()
        segmenter = self._chosen_segmenter()
        require_choice("sampling", self.sampling, ("cluster", "random", "names"))
        ontology = Ontology.of(lexicon, fine=self.fine)
        stream = Matcher.of(ontology.words, segmenter=segmenter).stream(texts, self.n_jobs)
        if set(ontology.words).isdisjoint(stream.words):
            raise ValueError("the texts hold none of the lexicon's emotion words")

        if self.method == "smoothed":
            self.predictor_ = train_smoothed(stream, ontology, lexicon.modifiers(), segmenter)
        else:
            from pykernel.sentiment.emotion.tag_sampling import Sampling, train_by_tags

            n_tags = require_count("n_tags", self.n_tags)
            sampling = Sampling(self.sampling, n_tags, self.random_state)
            self.predictor_ = train_by_tags(stream, ontology, sampling, segmenter)
        return self

    @property
    def tags_(self) -> dict[str, list[str]]:
        """The tags that the paper's form kept, for each category. The default form keeps none."""
        predictor = self._predictor()
        if not isinstance(predictor, CentralityPredictor):
            return {}
        return dict(zip(self.classes_.tolist(), predictor.tags, strict=True))
