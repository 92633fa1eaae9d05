cdef extern from "core/lexicon/gated_classifier.hpp" namespace "pk" nogil:
    cdef cppclass LexicalMemory:
        pass

    cdef cppclass CLexicalScorer "pk::LexicalScorer"(CTextFeature):
        CLexicalScorer(
            const CMatcher&, ConstSpan[float], const CLinearScorer*, double
        ) except +translate
        size_t outputs()
        ConstSpan[double] score(Text, LexicalMemory&) except +translate
        Array score_batch(const vector[Text]&, int) except +translate

    cdef cppclass CGatedClassifier "pk::GatedClassifier":
        CGatedClassifier(const CLexicalScorer&) except +translate
        ConstSpan[double] probabilities(Text, LexicalMemory&) except +translate
        Array probabilities_batch(const vector[Text]&, int) except +translate


cdef extern from "core/lexicon/opinions.hpp" namespace "pk" nogil:
    cdef cppclass COpinionFinder "pk::OpinionFinder":
        COpinionFinder(
            const CLexicalScorer&, const CPosTagger&, ConstSpan[uint8_t]
        ) except +translate
        Array find(const vector[Text]&, int) except +translate

    cdef enum class CWordClass "pk::WordClass"(uint8_t):
        kOther, kNoun, kVerb, kAdjective, kNumber, kParticle, kPause


cdef extern from "core/lexicon/hierarchy.hpp" namespace "pk" nogil:
    cdef cppclass SentenceCrf:
        SentenceCrf(ConstSpan[double], ConstSpan[double]) except +translate

    cdef struct HierarchyWeights:
        double outer
        double title
        double length_power
        double objective

    cdef cppclass CHierarchyScorer "pk::HierarchyScorer":
        CHierarchyScorer(
            const CLexicalScorer&, const CLinearScorer&, SentenceCrf, SentenceCrf, HierarchyWeights
        ) except +translate
        double total(Text, Text) except +translate


class WordClass:
    """What a part of speech does in an opinion."""
    OTHER = <int>CWordClass.kOther
    NOUN = <int>CWordClass.kNoun
    VERB = <int>CWordClass.kVerb
    ADJECTIVE = <int>CWordClass.kAdjective
    NUMBER = <int>CWordClass.kNumber
    PARTICLE = <int>CWordClass.kParticle
    PAUSE = <int>CWordClass.kPause


@cython.final
cdef class LexicalScorer(TextFeature):
    cdef unique_ptr[CLexicalScorer] core
    cdef Matcher matcher
    cdef LinearScorer terms
    cdef Borrowed weights

    def __cinit__(self, Matcher matcher not None, weights, LinearScorer terms, double damping):
        cdef CLinearScorer* added = NULL
        if terms is not None:
            added = terms.core.get()
        self.matcher = matcher
        self.terms = terms
        self.weights = borrow(weights)
        cdef ConstSpan[float] rows = span_of[float](self.weights.array, "weights")
        self.core.reset(new CLexicalScorer(deref(matcher.core), rows, added, damping))
        self.feature = self.core.get()

    @property
    def n_outputs(self):
        return deref(self.core).outputs()

    def score(self, text, /):
        """One text's scores, as a list."""
        cdef Scratch[LexicalMemory] memory
        cdef Text chars = read_text(text)
        cdef ConstSpan[double] scores
        if chars.size < LONG_TEXT:
            scores = deref(self.core).score(chars, deref(memory))
        else:
            with nogil:
                scores = deref(self.core).score(chars, deref(memory))
        return [scores[k] for k in range(scores.size())]

    def scores(self, texts, n_jobs):
        cdef tuple given = as_texts(texts)
        cdef vector[Text] chars = read_texts(given)
        cdef int jobs = thread_count(n_jobs)
        cdef Array scores
        with nogil:
            scores = deref(self.core).score_batch(chars, jobs)
        return view_of(scores)


@cython.final
cdef class GatedClassifier:
    cdef unique_ptr[CGatedClassifier] core
    cdef LexicalScorer scorer
    cdef tuple labels

    def __cinit__(self, LexicalScorer scorer not None, tuple labels not None):
        if len(labels) != scorer.n_outputs:
            raise ValueError("there must be one label a score")
        self.scorer = scorer
        self.labels = labels
        self.core.reset(new CGatedClassifier(deref(scorer.core)))

    cdef ConstSpan[double] of_one(self, text, LexicalMemory& memory) except *:
        cdef Text chars = read_text(text)
        if chars.size < LONG_TEXT:
            return deref(self.core).probabilities(chars, memory)
        with nogil:
            return deref(self.core).probabilities(chars, memory)

    def predict_one(self, text, /):
        cdef Scratch[LexicalMemory] memory
        return likeliest_of(self.labels, self.of_one(text, deref(memory)))

    def polarity(self, text, /):
        """P(the second feeling) + P(none) / 2"""
        cdef Scratch[LexicalMemory] memory
        cdef ConstSpan[double] probabilities = self.of_one(text, deref(memory))
        return 0.5 + (probabilities[1] - probabilities[0]) / 2

    def probabilities(self, texts, n_jobs):
        cdef tuple given = as_texts(texts)
        cdef vector[Text] chars = read_texts(given)
        cdef int jobs = thread_count(n_jobs)
        cdef Array probabilities
        with nogil:
            probabilities = deref(self.core).probabilities_batch(chars, jobs)
        return view_of(probabilities)


@cython.final
cdef class OpinionFinder:
    cdef unique_ptr[COpinionFinder] core
    cdef LexicalScorer polarity
    cdef PosTagger tagger

    def __cinit__(self, LexicalScorer polarity not None, PosTagger tagger not None, classes):
        cdef Borrowed held = borrow(classes)
        cdef ConstSpan[uint8_t] by_tag = span_of[uint8_t](held.array, "classes")
        self.polarity = polarity
        self.tagger = tagger
        self.core.reset(new COpinionFinder(deref(polarity.core), deref(tagger.get()), by_tag))

    def find(self, texts, n_jobs):
        """Nine numbers an opinion; see Opinion in opinions.hpp."""
        cdef tuple given = as_texts(texts)
        cdef vector[Text] chars = read_texts(given)
        cdef int jobs = thread_count(n_jobs)
        cdef Array found
        with nogil:
            found = deref(self.core).find(chars, jobs)
        return view_of(found)


cdef SentenceCrf* new_sentence_crf(crf) except NULL:
    cdef Borrowed weights = borrow(crf[0])
    cdef Borrowed transitions = borrow(crf[1])
    return new SentenceCrf(
        span_of[double](weights.array, "weights"), span_of[double](transitions.array, "transitions")
    )


@cython.final
cdef class HierarchyScorer:
    cdef unique_ptr[CHierarchyScorer] core
    cdef LexicalScorer rules
    cdef LinearScorer svm

    def __cinit__(
        self,
        LexicalScorer rules not None,
        LinearScorer svm not None,
        subjectivity,
        polarity,
        *,
        double outer,
        double title,
        double length_power,
        double objective,
    ):
        cdef unique_ptr[SentenceCrf] first, second
        cdef HierarchyWeights weights = HierarchyWeights(outer, title, length_power, objective)
        first.reset(new_sentence_crf(subjectivity))
        second.reset(new_sentence_crf(polarity))
        self.rules = rules
        self.svm = svm
        self.core.reset(
            new CHierarchyScorer(
                deref(rules.core), deref(svm.core), deref(first), deref(second), weights
            )
        )

    def total(self, title, text, /):
        cdef Text heading = read_text(title)
        cdef Text body = read_text(text)
        cdef double total
        if heading.size + body.size < LONG_TEXT:
            return deref(self.core).total(heading, body)
        with nogil:
            total = deref(self.core).total(heading, body)
        return total
