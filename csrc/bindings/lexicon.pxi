cdef extern from "core/lexicon/word_stream.hpp" namespace "pk" nogil:
    cdef struct EntryRole:
        uint32_t flags
        float degree

    cdef struct EntryPair:
        uint32_t subject
        uint32_t scale
        uint32_t term

    cdef struct ModifierWindow:
        uint32_t before
        uint32_t after
        uint32_t negating
        float decay
        float contrast
        uint32_t once

    cdef cppclass CSentences "pk::Survey::Sentences":
        vector[int64_t] texts, starts, ends
        vector[uint8_t] opens_paragraph

    cdef cppclass CMentions "pk::Survey::Mentions":
        vector[int64_t] texts, sentences, places, starts, ends, terms
        vector[float] plain, reversed

    cdef cppclass Survey:
        CSentences sentences
        CMentions mentions

    cdef cppclass CMatcher "pk::Matcher":
        CMatcher(const CSegmenter&, const Tables&) except +translate
        size_t entries()
        Survey survey(const vector[Text]&) except +translate

    Tables c_build_matcher "pk::Matcher::build"(
        const CSegmenter&, const vector[Text]&, vector[EntryRole], vector[EntryPair], ModifierWindow
    ) except +translate

    cdef cppclass NumberedTexts:
        Array ids, starts

    cdef cppclass CWordStream "pk::WordStream":
        void append(const CMatcher&, const vector[Text]&, int) except +translate
        const WordList& vocabulary()
        WordList usual_spellings() except +translate
        NumberedTexts release() except +translate

    cdef cppclass PairProblem:
        ConstSpan[int32_t] ids
        ConstSpan[int64_t] starts
        ConstSpan[uint8_t] rows, columns
        size_t window, min_count

    cdef cppclass PairCounts:
        OwnedCsr[int32_t] counts
        Array frequencies

    PairCounts c_count_pairs "pk::count_pairs"(const PairProblem&, int) except +translate


def build_matcher(Segmenter segmenter not None, dict flags, dict degrees, list pairs, window):
    """The entries are the words of `flags`, in order. `degrees` has some words' factors, and
    `pairs` has the entries of a subject, a scale and their term."""
    cdef vector[EntryPair] triples
    cdef tuple words = tuple(flags)
    cdef vector[EntryRole] roles
    cdef ModifierWindow reach = ModifierWindow(
        before=window.before,
        after=window.after,
        negating=window.negating,
        decay=window.decay,
        contrast=window.contrast,
        once=window.once,
    )
    for word in words:
        roles.push_back(EntryRole(flags=flags[word], degree=degrees.get(word, 0)))
    for subject, scale, term in pairs:
        triples.push_back(EntryPair(subject=subject, scale=scale, term=term))
    return from_tables(
        c_build_matcher(deref(segmenter.get()), read_texts(words), roles, triples, reach)
    )


def count_pairs(ids, starts, rows, columns, size_t window, size_t min_count, n_jobs):
    """The pairs' counts, and the words' frequencies. See PairProblem in word_stream.hpp."""
    cdef Borrowed held_ids = borrow(ids)
    cdef Borrowed held_starts = borrow(starts)
    cdef Borrowed held_rows = borrow(rows)
    cdef Borrowed held_columns = borrow(columns)
    cdef int jobs = thread_count(n_jobs)
    cdef PairProblem problem
    cdef PairCounts found
    problem.ids = span_of[int32_t](held_ids.array, "ids")
    problem.starts = span_of[int64_t](held_starts.array, "starts")
    problem.rows = span_of[uint8_t](held_rows.array, "rows")
    problem.columns = span_of[uint8_t](held_columns.array, "columns")
    problem.window = window
    problem.min_count = min_count
    with nogil:
        found = c_count_pairs(problem, jobs)
    counts = csr_arrays(found.counts.indptr, found.counts.indices, found.counts.data)
    return counts, view_of(found.frequencies)


@cython.final
cdef class SentenceArrays:
    cdef readonly object texts, starts, ends, opens_paragraph


cdef SentenceArrays sentence_arrays(CSentences& found):
    cdef SentenceArrays sentences = SentenceArrays.__new__(SentenceArrays)
    sentences.texts = view_of(to_array(move(found.texts)))
    sentences.starts = view_of(to_array(move(found.starts)))
    sentences.ends = view_of(to_array(move(found.ends)))
    sentences.opens_paragraph = view_of(to_array(move(found.opens_paragraph)))
    return sentences


@cython.final
cdef class MentionArrays:
    cdef readonly object texts, sentences, places, starts, ends, terms, plain, reversed


cdef MentionArrays mention_arrays(CMentions& found):
    cdef MentionArrays mentions = MentionArrays.__new__(MentionArrays)
    mentions.texts = view_of(to_array(move(found.texts)))
    mentions.sentences = view_of(to_array(move(found.sentences)))
    mentions.places = view_of(to_array(move(found.places)))
    mentions.starts = view_of(to_array(move(found.starts)))
    mentions.ends = view_of(to_array(move(found.ends)))
    mentions.terms = view_of(to_array(move(found.terms)))
    mentions.plain = view_of(to_array(move(found.plain)))
    mentions.reversed = view_of(to_array(move(found.reversed)))
    return mentions


@cython.final
cdef class NumberedWords:
    """Texts as word numbers. The words are given folded, and as most of their uses spell them."""
    cdef readonly object words, spellings, ids, starts


@cython.final
cdef class Matcher:
    cdef unique_ptr[CMatcher] core
    cdef Segmenter segmenter
    cdef BorrowedTables tables

    def __cinit__(self, Segmenter segmenter not None, dict tables):
        cdef CSegmenter* cutter = segmenter.get()
        self.segmenter = segmenter
        self.tables = BorrowedTables(tables)
        self.core.reset(new CMatcher(deref(cutter), self.tables.tables))

    @property
    def n_entries(self):
        return deref(self.core).entries()

    def survey(self, texts):
        cdef tuple given = as_texts(texts)
        cdef vector[Text] chars = read_texts(given)
        cdef Survey found
        with nogil:
            found = deref(self.core).survey(chars)
        return sentence_arrays(found.sentences), mention_arrays(found.mentions)

    def number_words(self, batches, n_jobs):
        """Reads lists of texts, and keeps none."""
        cdef CWordStream stream
        cdef vector[Text] chars
        cdef int jobs = thread_count(n_jobs)
        for batch in batches:
            given = as_texts(batch)
            chars = read_texts(given)
            with nogil:
                stream.append(deref(self.core), chars, jobs)

        cdef NumberedWords result = NumberedWords.__new__(NumberedWords)
        result.words = strings_of(stream.vocabulary())
        result.spellings = strings_of(stream.usual_spellings())
        cdef NumberedTexts texts = stream.release()
        result.ids = view_of(texts.ids)
        result.starts = view_of(texts.starts)
        return result
