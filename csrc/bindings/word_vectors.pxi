cdef extern from "core/features/word_vectors.hpp" namespace "pk" nogil:
    const int kVectorLanes "pk::WordVectors::kLanes"

    cdef cppclass CWordVectors "pk::WordVectors":
        CWordVectors(const Tables&) except +translate
        size_t dimensions()
        Array embed(const CSegmenter&, const vector[Document]&, int) except +translate

    Tables c_build_vector_map "pk::WordVectors::build"(
        const CharacterTable&, const vector[Text]&, ConstSpan[float]
    ) except +translate


VECTOR_LANES = kVectorLanes


@cython.final
cdef class WordVectors:
    cdef unique_ptr[CWordVectors] core
    cdef BorrowedTables tables

    def __cinit__(self, dict tables):
        self.tables = BorrowedTables(tables)
        self.core.reset(new CWordVectors(self.tables.tables))

    @property
    def dimensions(self):
        return deref(self.core).dimensions()

    def embed(self, Segmenter segmenter not None, texts, n_jobs):
        cdef Documents documents = Documents(texts)
        cdef CSegmenter* cutter = segmenter.get()
        cdef int jobs = thread_count(n_jobs)
        cdef Array rows
        with nogil:
            rows = deref(self.core).embed(deref(cutter), documents.items, jobs)
        return view_of(rows)


def build_vector_map(Segmenter segmenter not None, words, factors):
    """The table that finds each word's row and factor; see word_vectors.hpp."""
    cdef tuple given = as_texts(words)
    cdef Borrowed held = borrow(factors)
    cdef ConstSpan[float] values = span_of[float](held.array, "factors")
    return from_tables(c_build_vector_map(segmenter.get().characters(), read_texts(given), values))
