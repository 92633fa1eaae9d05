cdef extern from "core/segment/crf_tagger.hpp" namespace "pk" nogil:
    cdef cppclass TokenEnds:
        size_t size()
        uint32_t operator[](size_t)

    cdef cppclass CutMemory:
        pass

    cdef cppclass TaggerPointer "std::shared_ptr<const pk::Tagger>":
        pass

    TaggerPointer whitespace_tagger() except +translate
    TaggerPointer crf_tagger(const Tables&) except +translate
    Tables c_build_crf_maps "pk::build_crf_maps"(const Tables&) except +translate

    cdef cppclass CharacterTable:
        pass

    cdef cppclass CSegmenter "pk::Segmenter":
        CSegmenter(const Tables&, TaggerPointer, const Tables&) except +translate
        const CharacterTable& characters()
        WordList folded(const vector[Text]&) except +translate
        bint knows(Text) except +translate
        double confidence(Text, size_t, size_t) except +translate
        TokenEnds cut(Text, CutMemory&) except +translate
        Tables add_user_words(const vector[Text]&) except +translate
        Tables units(const vector[Text]&) except +translate

    cdef cppclass BatchCutter:
        BatchCutter(const CSegmenter&, vector[Text], int) except +translate
        size_t advance() except +translate
        TokenEnds ends(size_t)


cdef extern from "core/segment/dictionary_tagger.hpp" namespace "pk" nogil:
    TaggerPointer dictionary_tagger(const Tables&) except +translate
    Tables build_word_costs(
        const CharacterTable&, const vector[Text]&, const Tables&
    ) except +translate


cdef extern from "core/text/word_set.hpp" nogil:
    Tables build_word_set "pk::WordSet::build"(
        const CharacterTable&, const vector[Text]&
    ) except +translate


cdef extern from "bindings/token_list.hpp" namespace "pk":
    list token_list(object, TokenEnds)
    void append_line(vector[uint32_t]&, Text, TokenEnds) except +translate nogil


cdef extern from "Python.h":
    int PyGC_Disable()
    int PyGC_Enable()


def build_crf_maps(dict patterns):
    cdef Borrowed given = Borrowed(patterns)
    return from_tables(c_build_crf_maps(given.tables))


cdef class Segmenter:
    cdef unique_ptr[CSegmenter] core
    cdef Borrowed tables, user_words

    def __init__(self, str tagger, dict tables, dict user_words):
        cdef TaggerPointer chosen
        if self.tables is not None:
            raise TypeError("a segmenter cannot be changed")
        self.tables, self.user_words = Borrowed(tables), Borrowed(user_words)
        if tagger == "crf":
            chosen = crf_tagger(self.tables.tables)
        elif tagger == "dictionary":
            chosen = dictionary_tagger(self.tables.tables)
        else:
            chosen = whitespace_tagger()
        self.core.reset(new CSegmenter(self.tables.tables, chosen, self.user_words.tables))

    cdef CSegmenter* get(self) except NULL:
        if not self.core:
            raise TypeError("this segmenter has no model: train one, or load one")
        return self.core.get()

    cdef TokenEnds find_ends(self, text, CutMemory& memory) except *:
        cdef CSegmenter* core = self.get()
        cdef Text chars = read_text(text)
        if chars.size < LONG_TEXT:
            return core.cut(chars, memory)
        with nogil:
            return core.cut(chars, memory)

    def cut(self, text, /):
        """Cut a text into words. They join to give the text back; white space is a word too."""
        cdef Scratch[CutMemory] memory
        return token_list(text, self.find_ends(text, deref(memory)))

    def spans(self, text, /):
        """The (start, end) of each word that `cut` gives, as indices into the str."""
        cdef Scratch[CutMemory] memory
        cdef TokenEnds ends = self.find_ends(text, deref(memory))
        cdef size_t i
        cdef object start = 0, end
        result = []
        for i in range(ends.size()):
            end = ends[i]
            result.append((start, end))
            start = end
        return result

    def cut_batch(self, texts, n_jobs=1):
        """Cut many texts. With `n_jobs` threads, cutting overlaps the making of strings."""
        cdef tuple given = as_texts(texts)
        cdef CSegmenter* core = self.get()
        cdef int jobs = thread_count(n_jobs)
        cdef unique_ptr[BatchCutter] cutter
        cdef size_t i, ready = 0
        cutter.reset(new BatchCutter(deref(core), read_texts(given), jobs))
        result = []
        try:
            while ready < <size_t>len(given):
                with nogil:
                    ready = deref(cutter).advance()
                # Lists of str hold no cycles, yet making many would start the collector often.
                collecting = PyGC_Disable()
                try:
                    for i in range(len(result), ready):
                        result.append(token_list(given[i], deref(cutter).ends(i)))
                finally:
                    if collecting:
                        PyGC_Enable()
        finally:
            cutter.reset()  # its threads read `given`
        return result

    def _cut_to_lines(self, texts, n_jobs):
        """One str with a line of words for each text, made without a str for each word."""
        cdef tuple given = as_texts(texts)
        cdef vector[Text] chars = read_texts(given)
        cdef vector[uint32_t] codes
        cdef unique_ptr[BatchCutter] cutter
        cdef size_t i, ready = 0
        cutter.reset(new BatchCutter(deref(self.get()), chars, thread_count(n_jobs)))
        try:
            with nogil:
                while ready < chars.size():
                    i, ready = ready, deref(cutter).advance()
                    for i in range(i, ready):
                        append_line(codes, chars[i], deref(cutter).ends(i))
        finally:
            cutter.reset()  # its threads read `given`
        return PyUnicode_FromKindAndData(4, codes.data(), codes.size())

    def knows(self, word, /):
        """Whether this is a user word, or was among the words that the segmenter learnt from."""
        return self.get().knows(read_text(word))

    def _fold(self, words):
        cdef tuple given = as_texts(words)
        return strings_of(self.get().folded(read_texts(given)))

    def _confidence(self, text, size_t start, size_t end):
        return self.get().confidence(read_text(text), start, end)

    def _word_set(self, words):
        cdef tuple given = as_texts(words)
        cdef vector[Text] texts = read_texts(given)
        cdef CSegmenter* core = self.get()
        cdef Tables built
        with nogil:
            built = build_word_set(core.characters(), texts)
        return from_tables(built)

    def _word_costs(self, words, frequencies):
        cdef tuple given = as_texts(words)
        cdef vector[Text] texts = read_texts(given)
        cdef Borrowed counts = Borrowed({"frequency": frequencies})
        cdef CSegmenter* core = self.get()
        cdef Tables built
        with nogil:
            built = build_word_costs(core.characters(), texts, counts.tables)
        return from_tables(built)

    def _add_user_words(self, words):
        cdef tuple given = as_texts(words)
        cdef vector[Text] texts = read_texts(given)
        cdef CSegmenter* core = self.get()
        cdef Tables built
        with nogil:
            built = core.add_user_words(texts)
        return from_tables(built)

    def _units(self, texts):
        cdef tuple given = as_texts(texts)
        return from_tables(self.get().units(read_texts(given)))
