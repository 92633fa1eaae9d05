cdef extern from "core/features/term_counts.hpp" namespace "pk" nogil:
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

    cdef cppclass CCountedTerms "pk::CountedTerms":
        Array keys, document_counts, flags, text, text_ends

    cdef cppclass CTermCounts "pk::TermCounts":
        CTermCounts(const CAnalyzer&, const vector[Document]&, int) except +translate
        CCountedTerms terms() except +translate
        OwnedCsr[float] matrix(
            ConstSpan[int32_t], ConstSpan[float], Weighting, int
        ) except +translate


cdef extern from "core/features/vectorizer.hpp" namespace "pk" nogil:
    cdef cppclass VocabularyColumns:
        Array keys, idf

    cdef cppclass WeighedWord:
        Span span
        double weight

    cdef cppclass CVectorizer "pk::Vectorizer":
        CVectorizer(const CAnalyzer&, Weighting, const Tables&, size_t) except +translate
        OwnedCsr[float] transform(const vector[Document]&, int) except +translate
        VocabularyColumns columns() except +translate

    Tables c_build_vocabulary "pk::Vectorizer::build_vocabulary"(
        ConstSpan[uint64_t], ConstSpan[float]
    ) except +translate


def build_roles(Segmenter segmenter not None, dict roles):
    cdef tuple words = tuple(roles)
    cdef vector[uint8_t] numbers = roles.values()
    return from_tables(c_build_roles(deref(segmenter.get()), read_texts(words), numbers))


def build_vocabulary(keys, idf):
    cdef Borrowed held_keys = borrow(keys)
    cdef Borrowed held_idf = borrow(idf)
    cdef Tables built
    with nogil:
        built = c_build_vocabulary(
            span_of[uint64_t](held_keys.array, "keys"), span_of[float](held_idf.array, "idf")
        )
    return from_tables(built)


@cython.final
cdef class Analyzer:
    """Finds a text's terms, and knows how to weigh them."""
    cdef unique_ptr[CAnalyzer] core
    cdef Weighting weighting
    cdef Segmenter segmenter
    cdef BorrowedTables roles

    def __cinit__(self, Segmenter segmenter not None, settings, dict roles):
        cdef CSegmenter* cutter = segmenter.get()
        cdef TermSettings terms = TermSettings(
            words=settings.words,
            min_gram=settings.min_gram,
            max_gram=settings.max_gram,
            negation=settings.negation,
            redact=settings.redact,
        )
        self.weighting = Weighting(sublinear=settings.sublinear, normalize=settings.normalize)
        self.segmenter = segmenter
        self.roles = BorrowedTables(roles)
        self.core.reset(new CAnalyzer(deref(cutter), terms, self.roles.tables))


@cython.final
cdef class CountedTerms:
    """A corpus's terms, in order of first occurrence."""
    cdef readonly object keys, document_counts, flags, text, text_ends


@cython.final
cdef class TermCounts:
    cdef unique_ptr[CTermCounts] core
    cdef Weighting weighting
    cdef int jobs

    def __cinit__(self, Analyzer analyzer not None, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        self.weighting = analyzer.weighting
        self.jobs = thread_count(n_jobs)
        with nogil:
            self.core.reset(new CTermCounts(deref(analyzer.core), documents.items, self.jobs))

    def terms(self):
        cdef CCountedTerms found = deref(self.core).terms()
        cdef CountedTerms terms = CountedTerms.__new__(CountedTerms)
        terms.keys = view_of(found.keys)
        terms.document_counts = view_of(found.document_counts)
        terms.flags = view_of(found.flags)
        terms.text = view_of(found.text)
        terms.text_ends = view_of(found.text_ends)
        return terms

    def matrix(self, columns, idf):
        """The corpus's rows, given each term's column or -1, and each column's idf."""
        cdef Borrowed held_columns = borrow(columns)
        cdef Borrowed held_idf = borrow(idf)
        cdef OwnedCsr[float] matrix
        with nogil:
            matrix = deref(self.core).matrix(
                span_of[int32_t](held_columns.array, "columns"),
                span_of[float](held_idf.array, "idf"),
                self.weighting,
                self.jobs,
            )
        return csr_arrays(matrix.indptr, matrix.indices, matrix.data)


@cython.final
cdef class Vectorizer:
    cdef unique_ptr[CVectorizer] core
    cdef Analyzer analyzer
    cdef BorrowedTables vocabulary

    def __cinit__(self, Analyzer analyzer not None, dict vocabulary, size_t width):
        self.analyzer = analyzer
        self.vocabulary = BorrowedTables(vocabulary)
        self.core.reset(
            new CVectorizer(deref(analyzer.core), analyzer.weighting, self.vocabulary.tables, width)
        )

    def transform(self, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        cdef int jobs = thread_count(n_jobs)
        cdef OwnedCsr[float] matrix
        with nogil:
            matrix = deref(self.core).transform(documents.items, jobs)
        return csr_arrays(matrix.indptr, matrix.indices, matrix.data)

    def columns(self):
        """Each column's key, and its idf."""
        cdef VocabularyColumns found = deref(self.core).columns()
        return view_of(found.keys), view_of(found.idf)
