cdef extern from "core/classify/linear_classifier.hpp" namespace "pk" nogil:
    cdef cppclass ScoringMemory:
        pass

    cdef cppclass DocumentScores:
        ConstSpan[double] values

    cdef cppclass CTextFeature "pk::TextFeature":
        pass

    cdef cppclass CLinearScorer "pk::LinearScorer":
        CLinearScorer(
            const CVectorizer&, const CWordVectors*, const CTextFeature*, const Tables&
        ) except +translate
        size_t outputs()
        DocumentScores score(const Document&, ScoringMemory&) except +translate
        Array score_batch(const vector[Document]&, int) except +translate
        vector[WeighedWord] explain(const Document&, ConstSpan[double], size_t) except +translate

    cdef struct SoftplusLink:
        double offset
        double top_weight

    cdef cppclass Likeliest:
        Array classes, probabilities

    cdef cppclass CLinearClassifier "pk::LinearClassifier":
        CLinearClassifier(
            const CLinearScorer&, SoftplusLink, ConstSpan[double], ConstSpan[double]
        ) except +translate
        ConstSpan[double] probabilities(const Document&, ScoringMemory&) except +translate
        Array probabilities_batch(const vector[Document]&, int) except +translate
        Likeliest likeliest(const vector[Document]&, int) except +translate


cdef tuple likeliest_of(tuple labels, ConstSpan[double] probabilities):
    cdef size_t label, best = 0
    for label in range(probabilities.size()):
        if probabilities[label] > probabilities[best]:
            best = label
    return labels[best], probabilities[best]


cdef class TextFeature:
    cdef const CTextFeature* feature  # a subclass owns it


@cython.final
cdef class LinearScorer:
    cdef unique_ptr[CLinearScorer] core
    cdef Vectorizer vectorizer
    cdef WordVectors vectors
    cdef TextFeature feature
    cdef BorrowedTables tables

    def __cinit__(
        self, Vectorizer vectorizer not None, WordVectors vectors, TextFeature feature, dict tables
    ):
        cdef const CTextFeature* more = NULL
        cdef CWordVectors* dense = NULL
        if vectors is not None:
            dense = vectors.core.get()
        if feature is not None:
            more = feature.feature
        self.feature = feature
        self.vectors = vectors
        self.vectorizer = vectorizer
        self.tables = BorrowedTables(tables)
        self.core.reset(new CLinearScorer(deref(vectorizer.core), dense, more, self.tables.tables))

    @property
    def n_outputs(self):
        return deref(self.core).outputs()

    def first_score(self, text, /):
        cdef Scratch[ScoringMemory] memory
        cdef Document document
        cdef DocumentScores scores
        text = read_document(text, document)
        if document.text.size < LONG_TEXT:
            scores = deref(self.core).score(document, deref(memory))
        else:
            with nogil:
                scores = deref(self.core).score(document, deref(memory))
        return scores.values[0]

    def scores(self, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef Array scores
        with nogil:
            scores = deref(self.core).score_batch(documents.items, jobs)
        return view_of(scores)

    def explain(self, text, mixture, size_t top):
        """(start, end, weight) for the `top` words that weigh most in a mixture of the outputs."""
        cdef Documents documents = Documents([text])
        cdef Borrowed held = borrow(mixture)
        cdef ConstSpan[double] shares = span_of[double](held.array, "mixture")
        cdef vector[WeighedWord] words
        with nogil:
            words = deref(self.core).explain(documents.items[0], shares, top)
        return [(word.span.start, word.span.end, word.weight) for word in words]


@cython.final
cdef class LinearClassifier:
    cdef unique_ptr[CLinearClassifier] core
    cdef LinearScorer scorer
    cdef tuple labels

    def __cinit__(
        self,
        LinearScorer scorer not None,
        tuple labels not None,
        prior,
        class_weights,
        *,
        double offset,
        double top_weight,
    ):
        cdef Borrowed held = borrow(prior)
        cdef ConstSpan[double] shares = span_of[double](held.array, "prior")
        cdef Borrowed held_weights = borrow(class_weights)
        cdef ConstSpan[double] weights = span_of[double](held_weights.array, "class_weights")
        cdef SoftplusLink link = SoftplusLink(offset, top_weight)
        if len(labels) != scorer.n_outputs:
            raise ValueError("there must be one label a score")
        self.scorer = scorer
        self.labels = labels
        self.core.reset(new CLinearClassifier(deref(scorer.core), link, shares, weights))

    def predict_one(self, text, /):
        cdef Scratch[ScoringMemory] memory
        cdef Document document
        cdef ConstSpan[double] probabilities
        text = read_document(text, document)
        if document.text.size < LONG_TEXT:
            probabilities = deref(self.core).probabilities(document, deref(memory))
        else:
            with nogil:
                probabilities = deref(self.core).probabilities(document, deref(memory))
        return likeliest_of(self.labels, probabilities)

    def probabilities(self, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef Array probabilities
        with nogil:
            probabilities = deref(self.core).probabilities_batch(documents.items, jobs)
        return view_of(probabilities)

    def likeliest(self, texts, n_jobs):
        """Each text's likeliest class, by number; and its probability."""
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef Likeliest found
        with nogil:
            found = deref(self.core).likeliest(documents.items, jobs)
        return view_of(found.classes), view_of(found.probabilities)
