cdef extern from "core/lexicon/word_stream.hpp" namespace "pk" nogil:
    cdef cppclass CMatcher "pk::Matcher":
        CMatcher(const CSegmenter&, const Tables&) except +translate
        Tables score(const vector[Text]&, const Tables&, const CLinearModel*, int) except +translate
        Tables survey(const vector[Text]&) except +translate

    Tables c_build_matcher "pk::Matcher::build"(
        const CSegmenter&, const vector[Text]&
    ) except +translate

    cdef cppclass CWordStream "pk::WordStream":
        void append(const CMatcher&, const vector[Text]&, int) except +translate
        const WordList& vocabulary()
        WordList usual_spellings() except +translate
        Tables release() except +translate

    Tables c_count_pairs "pk::count_pairs"(const Tables&, size_t, size_t, int) except +translate


def build_matcher(Segmenter segmenter not None, words):
    cdef tuple given = as_texts(words)
    return from_tables(c_build_matcher(deref(segmenter.get()), read_texts(given)))


def count_pairs(dict stream, size_t window, size_t min_count, n_jobs):
    cdef Borrowed given = Borrowed(stream)
    cdef int jobs = thread_count(n_jobs)
    cdef Tables counted
    with nogil:
        counted = c_count_pairs(given.tables, window, min_count, jobs)
    return from_tables(counted)


@cython.final
cdef class Matcher:
    cdef unique_ptr[CMatcher] core
    cdef Segmenter segmenter
    cdef Borrowed tables

    def __cinit__(self, Segmenter segmenter not None, dict tables):
        cdef CSegmenter* cutter = segmenter.get()
        self.segmenter, self.tables = segmenter, Borrowed(tables)
        self.core.reset(new CMatcher(deref(cutter), self.tables.tables))

    def score(self, texts, weights, LinearModel terms, n_jobs):
        cdef tuple given = as_texts(texts)
        cdef vector[Text] chars = read_texts(given)
        cdef Borrowed held = Borrowed({"weights": weights})
        cdef int jobs = thread_count(n_jobs)
        cdef CLinearModel* added = terms.core.get() if terms is not None else <CLinearModel*>NULL
        cdef Tables result
        with nogil:
            result = deref(self.core).score(chars, held.tables, added, jobs)
        return from_tables(result)["scores"]

    def survey(self, texts):
        cdef tuple given = as_texts(texts)
        cdef vector[Text] chars = read_texts(given)
        cdef Tables result
        with nogil:
            result = deref(self.core).survey(chars)
        return from_tables(result)

    def number_words(self, batches, n_jobs):
        """The words of some lists of texts, folded and as written, and the tables of their numbers."""
        cdef CWordStream stream
        cdef vector[Text] chars
        cdef int jobs = thread_count(n_jobs)
        for batch in batches:
            given = as_texts(batch)
            chars = read_texts(given)
            with nogil:
                stream.append(deref(self.core), chars, jobs)
        spellings = strings_of(stream.usual_spellings())
        return strings_of(stream.vocabulary()), spellings, from_tables(stream.release())
