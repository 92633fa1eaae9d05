cdef extern from "core/features/term_counts.hpp" namespace "pk" nogil:
    const uint64_t kNegatedKey
    const uint32_t kMaxGram "pk::Analyzer::kMaxGram"

    cdef struct TermSettings:
        cbool words
        uint32_t min_gram
        uint32_t max_gram
        cbool negation
        cbool redact

    cdef struct Weighting:
        cbool sublinear
        cbool normalize

    cdef cppclass CAnalyzer "pk::Analyzer":
        CAnalyzer(const CSegmenter&, TermSettings, const Tables&) except +translate

    Tables c_build_roles "pk::Analyzer::build_roles"(
        const CSegmenter&, const vector[Text]&, const vector[uint8_t]&
    ) except +translate

    cdef cppclass CTermCounts "pk::TermCounts":
        CTermCounts(const CAnalyzer&, const vector[Document]&, int) except +translate
        Tables terms() except +translate
        Tables matrix(const Tables&, Weighting, int) except +translate


cdef extern from "core/features/vectorizer.hpp" namespace "pk" nogil:
    cdef cppclass CVectorizer "pk::Vectorizer":
        CVectorizer(const CAnalyzer&, Weighting, const Tables&, size_t) except +translate
        Tables transform(const vector[Document]&, int) except +translate
        Tables weigh_words(const Document&, const Tables&, size_t) except +translate
        Tables columns() except +translate

    Tables c_build_vocabulary "pk::Vectorizer::build_vocabulary"(const Tables&) except +translate


MAX_GRAM = kMaxGram
NEGATED_KEY = kNegatedKey


def build_roles(Segmenter segmenter not None, dict roles):
    cdef tuple words = tuple(roles)
    cdef vector[uint8_t] numbers = roles.values()
    return from_tables(c_build_roles(deref(segmenter.get()), read_texts(words), numbers))


def build_vocabulary(dict columns):
    cdef Borrowed given = Borrowed(columns)
    cdef Tables built
    with nogil:
        built = c_build_vocabulary(given.tables)
    return from_tables(built)


@cython.final
cdef class Analyzer:
    """Finds a text's terms, and knows how to weigh them."""
    cdef unique_ptr[CAnalyzer] core
    cdef Weighting weighting
    cdef Segmenter segmenter
    cdef Borrowed roles

    def __cinit__(self, Segmenter segmenter not None, dict settings, dict roles):
        cdef TermSettings terms = settings
        cdef CSegmenter* cutter = segmenter.get()
        self.weighting = settings
        self.segmenter, self.roles = segmenter, Borrowed(roles)
        self.core.reset(new CAnalyzer(deref(cutter), terms, self.roles.tables))


@cython.final
cdef class TermCounts:
    cdef unique_ptr[CTermCounts] core
    cdef Weighting weighting
    cdef int jobs

    def __cinit__(self, Analyzer analyzer not None, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        self.weighting, self.jobs = analyzer.weighting, thread_count(n_jobs)
        with nogil:
            self.core.reset(new CTermCounts(deref(analyzer.core), documents.items, self.jobs))

    def terms(self):
        return from_tables(deref(self.core).terms())

    def matrix(self, dict choice):
        cdef Borrowed given = Borrowed(choice)
        cdef Tables matrix
        with nogil:
            matrix = deref(self.core).matrix(given.tables, self.weighting, self.jobs)
        return from_tables(matrix)


@cython.final
cdef class Vectorizer:
    cdef unique_ptr[CVectorizer] core
    cdef Analyzer analyzer
    cdef Borrowed vocabulary

    def __cinit__(self, Analyzer analyzer not None, dict vocabulary, size_t width):
        self.analyzer, self.vocabulary = analyzer, Borrowed(vocabulary)
        self.core.reset(
            new CVectorizer(deref(analyzer.core), analyzer.weighting, self.vocabulary.tables, width)
        )

    def transform(self, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef Tables matrix
        with nogil:
            matrix = deref(self.core).transform(documents.items, jobs)
        return from_tables(matrix)

    def weigh_words(self, text, dict terms, size_t top):
        cdef Documents documents = Documents([text])
        cdef Borrowed given = Borrowed(terms)
        cdef Tables words
        with nogil:
            words = deref(self.core).weigh_words(documents.items[0], given.tables, top)
        return from_tables(words)

    def columns(self):
        return from_tables(deref(self.core).columns())
