"""The vectorizer that serves. One text at a time needs only the compiled core, not NumPy."""

from __future__ import annotations

from pykernel import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from pykernel._container import State, Tables
    from pykernel._sparse import Csr
    from pykernel._types import Text
    from pykernel.features.terms import Terms
    from pykernel.segment import Segmenter


class AnalyzerSettings:
    """Which terms a text has, and how they are weighed. TextVectorizer explains each.

    It is no dataclass, because importing those takes longer than loading a model.
    """

    def __init__(
        self,
        *,
        words: bool,
        min_gram: int,  # 0 for no n-grams
        max_gram: int,
        negation: bool,
        redact: bool,
        sublinear: bool,
        normalize: bool,
    ) -> None:
        self.words = words
        self.min_gram = min_gram
        self.max_gram = max_gram
        self.negation = negation
        self.redact = redact
        self.sublinear = sublinear
        self.normalize = normalize


class Analyzer:
    """Finds a text's terms. `roles` marks the stop words, and the words that shape a negation."""

    def __init__(self, segmenter: Segmenter, settings: AnalyzerSettings, roles: Tables) -> None:
        self.segmenter = segmenter
        self.settings = settings
        self.roles = roles
        self.core = _core.Analyzer(segmenter, settings, roles)


class CompiledVectorizer:
    """Texts to TF-IDF rows, by a fixed vocabulary. Immutable; threads may share it.

    `vocabulary` finds a term's column and idf by its key; see csrc/core/features/vectorizer.hpp.
    `spellings` only names the columns; see Terms.
    """

    def __init__(self, analyzer: Analyzer, vocabulary: Tables, spellings: State) -> None:
        self.analyzer = analyzer
        self.n_terms = len(spellings["flags"])
        self.core = _core.Vectorizer(analyzer.core, vocabulary, self.n_terms)
        self._vocabulary = vocabulary
        self._spellings = spellings

    @classmethod
    def of(cls, analyzer: Analyzer, terms: Terms) -> CompiledVectorizer:
        """Term i gets column i."""
        vocabulary = _core.build_vocabulary(terms.keys, terms.idf)
        return cls(analyzer, vocabulary, terms.spellings())

    def transform(self, texts: Iterable[Text], n_jobs: int | None = 1) -> Csr:
        from pykernel._sparse import Csr

        return Csr.from_arrays(self.core.transform(texts, n_jobs), self.n_terms)

    def terms(self) -> Terms:
        """Of the columns, in order."""
        from pykernel.features.terms import Terms

        keys, idf = self.core.columns()
        return Terms.with_spellings(keys, idf, self._spellings)

    def to_state(self) -> State:
        """Without the segmenter, which a model's several vectorizers may share."""
        return {
            "settings": dict(vars(self.analyzer.settings)),
            "roles": self.analyzer.roles,
            "vocabulary": self._vocabulary,
            "spellings": self._spellings,
        }

    @classmethod
    def from_state(cls, state: State, segmenter: Segmenter) -> CompiledVectorizer:
        analyzer = Analyzer(segmenter, AnalyzerSettings(**state["settings"]), state["roles"])
        return cls(analyzer, state["vocabulary"], state["spellings"])
