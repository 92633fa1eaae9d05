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

    cdef cppclass CClassifier "pk::Classifier":
        ConstSpan[double] probabilities(const Document&, ScoringMemory&) except +translate
        Array probabilities_batch(const vector[Document]&, int) except +translate
        Likeliest likeliest(const vector[Document]&, int) except +translate

    cdef cppclass CLinearClassifier "pk::LinearClassifier"(CClassifier):
        CLinearClassifier(
            const CLinearScorer&, SoftplusLink, ConstSpan[double], ConstSpan[double]
        ) except +translate


cdef extern from "core/classify/nearest_classifier.hpp" namespace "pk" nogil:
    cdef cppclass LiveIndex:
        pass

    cdef cppclass GroupedIndex:
        pass

    cdef cppclass NeighborSource:
        const LiveIndex* exact
        const GroupedIndex* grouped
        size_t groups, k

    cdef struct VoteCalibration:
        double floor
        double slope
        SoftplusLink link

    cdef cppclass CNearestClassifier "pk::NearestClassifier"(CClassifier):
        CNearestClassifier(
            const CVectorizer&,
            NeighborSource,
            ConstSpan[int32_t],
            VoteCalibration,
            ConstSpan[double],
            ConstSpan[double],
        ) except +translate


ctypedef const LiveIndex ConstLiveIndex
ctypedef const GroupedIndex ConstGroupedIndex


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

    cdef ConstSpan[double] scores_of(self, text, ScoringMemory& memory) except *:
        cdef Document document
        cdef DocumentScores scores
        text = read_document(text, document)
        if document.text.size < LONG_TEXT:
            scores = deref(self.core).score(document, memory)
        else:
            with nogil:
                scores = deref(self.core).score(document, memory)
        return scores.values

    def first_score(self, text, /):
        cdef Scratch[ScoringMemory] memory
        return self.scores_of(text, deref(memory))[0]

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


cdef class Classifier:
    cdef unique_ptr[CClassifier] core  # a subclass makes it
    cdef tuple labels
    cdef size_t long_text  # a text of this many characters is worth giving up the GIL for

    cdef CClassifier* get(self) except NULL nogil:
        if not self.core:
            with gil:
                raise TypeError("this classifier has no model")
        return self.core.get()

    def predict_one(self, text, /):
        cdef Scratch[ScoringMemory] memory
        cdef Document document
        cdef ConstSpan[double] probabilities
        text = read_document(text, document)
        if document.text.size < self.long_text:
            probabilities = self.get().probabilities(document, deref(memory))
        else:
            with nogil:
                probabilities = self.get().probabilities(document, deref(memory))
        return likeliest_of(self.labels, probabilities)

    def probabilities(self, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef Array probabilities
        with nogil:
            probabilities = self.get().probabilities_batch(documents.items, jobs)
        return view_of(probabilities)

    def likeliest(self, texts, n_jobs):
        """Each text's likeliest class, by number; and its probability."""
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef Likeliest found
        with nogil:
            found = self.get().likeliest(documents.items, jobs)
        return view_of(found.classes), view_of(found.probabilities)


@cython.final
cdef class LinearClassifier(Classifier):
    cdef LinearScorer scorer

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
        self.long_text = LONG_TEXT
        self.core.reset(new CLinearClassifier(deref(scorer.core), link, shares, weights))


@cython.final
cdef class NearestClassifier(Classifier):
    """`index` is the capsule of an _arrays.GroupedIndex, or with no `groups` of a CosineIndex."""
    cdef Vectorizer vectorizer
    cdef object index
    cdef Borrowed classes

    def __cinit__(
        self,
        Vectorizer vectorizer not None,
        index,
        tuple labels not None,
        classes,
        prior,
        class_weights,
        *,
        size_t groups,
        size_t k,
        double floor,
        double slope,
        double offset,
        double top_weight,
    ):
        cdef Borrowed held = borrow(prior)
        cdef ConstSpan[double] shares = span_of[double](held.array, "prior")
        cdef Borrowed held_weights = borrow(class_weights)
        cdef ConstSpan[double] weights = span_of[double](held_weights.array, "class_weights")
        cdef VoteCalibration calibration = VoteCalibration(floor, slope, SoftplusLink(offset, top_weight))
        cdef NeighborSource source
        cdef void* shared
        if <size_t>len(labels) != shares.size():
            raise ValueError("there must be one label a class")
        if groups == 0:
            shared = PyCapsule_GetPointer(index, "pykernel.LiveIndex")
            source.exact = (<shared_ptr[ConstLiveIndex]*>shared).get()
        else:
            shared = PyCapsule_GetPointer(index, "pykernel.GroupedIndex")
            source.grouped = (<shared_ptr[ConstGroupedIndex]*>shared).get()
        source.groups = groups
        source.k = k
        self.vectorizer = vectorizer
        self.index = index
        self.labels = labels
        self.long_text = 0  # a search takes as long as the index is large
        self.classes = borrow(classes)
        cdef ConstSpan[int32_t] of_rows = span_of[int32_t](self.classes.array, "classes")
        self.core.reset(
            new CNearestClassifier(deref(vectorizer.core), source, of_rows, calibration, shares, weights)
        )


@cython.final
cdef class LabelChooser:
    """The labels whose log odds reach their thresholds, the likeliest first, with probabilities."""
    cdef LinearScorer scorer
    cdef tuple labels
    cdef vector[double] thresholds
    cdef bint may_give_none

    def __cinit__(
        self, LinearScorer scorer not None, tuple labels not None, thresholds, bint may_give_none
    ):
        if not len(labels) == len(thresholds) == scorer.n_outputs:
            raise ValueError("there must be one label and one threshold a score")
        self.scorer = scorer
        self.labels = labels
        self.thresholds = thresholds
        self.may_give_none = may_give_none

    def predict_one(self, text, /):
        cdef Scratch[ScoringMemory] memory
        return self.chosen(self.scorer.scores_of(text, deref(memory)).data())

    def predict_many(self, texts, n_jobs):
        cdef Borrowed held = borrow(self.scorer.scores(texts, n_jobs))
        cdef ConstSpan[double] scores = span_of[double](held.array, "scores")
        cdef size_t i, width = len(self.labels)
        return [self.chosen(scores.data() + i * width) for i in range(scores.size() // width)]

    cdef tuple chosen(self, const double* scores):
        cdef vector[size_t] passing
        cdef size_t label, at, best = 0
        for label in range(self.thresholds.size()):
            if scores[label] > scores[best]:
                best = label
            if scores[label] >= self.thresholds[label]:
                at = passing.size()
                while at > 0 and scores[passing[at - 1]] < scores[label]:
                    at -= 1
                passing.insert(passing.begin() + at, label)
        if passing.empty() and not self.may_give_none:
            passing.push_back(best)
        labels = [self.labels[label] for label in passing]
        return labels, [logistic(scores[label]) for label in passing]


cpdef double logistic(double log_odds) noexcept:
    return 0.5 + tanh(log_odds / 2) / 2
