"""The estimator that finds groups of texts."""

from __future__ import annotations

import html
import re
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

import numpy as np

from pykernel import _core
from pykernel._checks import require_choice, require_count
from pykernel._estimator import Estimator
from pykernel._model import restore, snapshot
from pykernel._stored import stored_array
from pykernel._types import Indices
from pykernel.classify.scorer import LinearScorer
from pykernel.features import WordVectors, default_vectors
from pykernel.features.compiled import CompiledVectorizer
from pykernel.segment import Segmenter, default_segmenter
lazy from pykernel.topics.keywords import keywords_of
lazy from pykernel.topics.search import TextRows, find_topics

if TYPE_CHECKING:
    from pykernel._container import State

METHODS = ("auto", "kmeans", "chameleon")

_without_tags = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]{0,300})?/?>").sub


class TextClusterer(Estimator):
    """Finds groups of texts by topic, with no labels. Once fitted, threads may share it.

    HTML's tags and entities are not read as words.

    Parameters
    ----------
    n_clusters : int or None, default=None
        How many groups to find. None chooses from 2 to 30, by their silhouette.
    method : {"auto", "kmeans", "chameleon"}, default="auto"
        "kmeans" groups the texts' vectors and latent terms, each averaged with its neighbours'.
        "chameleon" runs `Chameleon` on those, or on the TF-IDF rows of long documents. "auto" is
        "chameleon" for 200 or more long documents, and else "kmeans".
    n_keywords : int, default=10
        How many keywords to give each group, at most.
    n_examples : int, default=3
        How many typical texts to give each group, at most.
    vectors : "auto", WordVectors or None, default="auto"
        The word vectors. "auto" is the bundled ones. They are saved with the model.
    segmenter : Segmenter or None, default=None
        None is the bundled CRF. It is saved with the model.
    random_state : int or None, default=0
        Seeds the search. None takes a new seed.
    n_jobs : int or None, default=1
        Threads, or -1 for every core.

    Attributes
    ----------
    labels_ : ndarray of shape (n_texts,)
        Each text's group. They are numbered from the largest.
    n_clusters_ : int
        How many groups there are.
    keywords_ : list of list of str
        For each group, the words that most set it apart.
    examples_ : list of list of str
        For each group, its most typical texts. A saved model keeps none, since they are private.

    Examples
    --------
    >>> texts = ["国足战胜韩国队", "央行下调存款利率", "球迷庆祝世界杯进球", "银行贷款利率上调"]
    >>> TextClusterer(2).fit(texts).labels_.tolist()
    [0, 1, 0, 1]
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        method: str = "auto",
        n_keywords: int = 10,
        n_examples: int = 3,
        vectors: str | WordVectors | None = "auto",
        segmenter: Segmenter | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.n_keywords = n_keywords
        self.n_examples = n_examples
        self.vectors = vectors
        self.segmenter = segmenter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        """Find the groups.

        Parameters
        ----------
        texts : iterable of str
            At least as many as `n_clusters`. If too few of them differ, it warns.
        y : object, default=None
            Not used. scikit-learn's pipelines pass it.

        Returns
        -------
        self
            The fitted estimator.
        """
        require_choice("method", self.method, METHODS)
        n_keywords = require_count("n_keywords", self.n_keywords, 0)
        n_examples = require_count("n_examples", self.n_examples, 0)
        wanted = None if self.n_clusters is None else require_count("n_clusters", self.n_clusters)
        texts = _core.as_texts(texts)
        if len(texts) < (wanted or 1):
            raise ValueError(f"{len(texts)} texts cannot make {wanted or 'any'} groups")

        plain = [_plain(text) for text in texts]
        segmenter = self.segmenter or default_segmenter()
        rows = TextRows.of(plain, self._chosen_vectors(), segmenter, self.n_jobs)
        topics = find_topics(rows, wanted, self.method, self.random_state, self.n_jobs)
        self._scorer = topics.scorer
        self.labels_ = topics.labels
        self.n_clusters_ = topics.scorer.n_outputs
        if wanted and self.n_clusters_ < wanted:
            cause = "too few texts differ"
            warnings.warn(
                f"there are {self.n_clusters_} groups, not {wanted}: {cause}", stacklevel=2
            )

        self.keywords_ = keywords_of(
            plain, self.labels_, self.n_clusters_, n_keywords, segmenter, self.n_jobs
        )
        by_typicality = np.argsort(-topics.typicality, kind="stable")
        self.examples_ = [
            _first_distinct(texts, by_typicality[self.labels_[by_typicality] == group], n_examples)
            for group in range(self.n_clusters_)
        ]
        return self

    def fit_predict(self, texts: Iterable[str], y: object = None) -> Indices:
        """Do `fit`, and give `labels_`.

        Parameters
        ----------
        texts : iterable of str
            The texts to group.
        y : object, default=None
            Not used.

        Returns
        -------
        ndarray of shape (n_texts,)
            Each text's group.
        """
        return self.fit(texts).labels_

    def predict(self, texts: Iterable[str]) -> Indices:
        """Put new texts into the groups.

        Parameters
        ----------
        texts : iterable of str
            One with no known word goes to the largest group.

        Returns
        -------
        ndarray of shape (n_texts,)
            Each text's nearest group.
        """
        self._require_fitted()
        plain = [_plain(text) for text in _core.as_texts(texts)]
        return np.asarray(self._scorer.scores(plain, self.n_jobs).argmax(axis=1))

    def _chosen_vectors(self) -> WordVectors | None:
        if isinstance(self.vectors, WordVectors | None):
            return self.vectors
        require_choice("vectors", self.vectors, ("auto",))
        return default_vectors()

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def _state(self) -> State:
        self._require_fitted()
        params = self.get_params(deep=False)
        del params["segmenter"]
        state = {
            "params": params,
            "segmenter": snapshot(self._scorer.vectorizer.analyzer.segmenter),
            "terms": self._scorer.vectorizer.to_state(),
            "tables": self._scorer.to_state(),
            "labels": self.labels_.astype(np.int32),
            "keywords": self.keywords_,
        }
        is_given = isinstance(self.vectors, WordVectors)
        if is_given:
            params["vectors"] = "given"
        if (used := self._scorer.vectors) is not None:
            state["vectors"] = used.tables if is_given else used.embedding_tables
        elif isinstance(self.vectors, WordVectors):
            state["vectors"] = self.vectors.tables
        return state

    @classmethod
    def _from_state(cls, state: State) -> Self:
        segmenter = restore(state["segmenter"])
        vectors = WordVectors(segmenter, state["vectors"]) if "vectors" in state else None
        clusterer = cls(segmenter=segmenter, **state["params"])
        if clusterer.vectors == "given":
            clusterer.vectors = vectors
        vectorizer = CompiledVectorizer.from_state(state["terms"], segmenter)
        clusterer._scorer = LinearScorer.from_state(state["tables"], vectorizer, vectors)
        clusterer.n_clusters_ = clusterer._scorer.n_outputs
        clusterer.labels_ = stored_array(state, "labels", np.int32).astype(np.intp)
        clusterer.keywords_ = state["keywords"]
        clusterer.examples_ = [[] for _ in range(clusterer.n_clusters_)]
        return clusterer


def _plain(text: str) -> str:
    """Anything but a str is left for the core to refuse."""
    if isinstance(text, str) and ("&" in text or "<" in text):
        return html.unescape(_without_tags(" ", text))
    return text


def _first_distinct(texts: tuple[str, ...], places: Indices, count: int) -> list[str]:
    found: dict[str, None] = {}
    for place in places:
        if len(found) == count:
            break
        found[texts[place]] = None
    return list(found)
