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

    cdef cppclass CharacterTable:
        pass

    cdef cppclass CCorpusUnits "pk::CorpusUnits":
        Array symbols, ends, counts

    cdef cppclass CSegmenter "pk::Segmenter":
        CSegmenter(const Tables&, TaggerPointer, const Tables&) except +translate
        const CharacterTable& characters()
        WordList folded(const vector[Text]&) except +translate
        bint knows(Text) except +translate
        double confidence(Text, size_t, size_t) except +translate
        TokenEnds cut(Text, CutMemory&) except +translate
        Tables add_user_words(const vector[Text]&, bint) except +translate
        CCorpusUnits units(const vector[Text]&) except +translate

    cdef cppclass BatchCutter:
        BatchCutter(const CSegmenter&, vector[Text], int) except +translate
        size_t advance() except +translate
        TokenEnds ends(size_t)


cdef extern from "core/segment/dictionary_tagger.hpp" namespace "pk" nogil:
    TaggerPointer dictionary_tagger(const Tables&) except +translate


cdef extern from "bindings/token_list.hpp" namespace "pk":
    list token_list(object, TokenEnds)
    void append_line(vector[uint32_t]&, Text, TokenEnds) except +translate nogil


cdef extern from "bindings/host.hpp" namespace "pk":
    bint pause_collector()


cdef extern from "Python.h":
    int PyGC_Enable()


cdef class Segmenter:
    cdef unique_ptr[CSegmenter] core
    cdef BorrowedTables tables, user_words

    def __init__(self, str tagger, dict tables, dict user_words):
        cdef TaggerPointer chosen
        if self.tables is not None:
            raise TypeError("a segmenter cannot be changed")
        self.tables = BorrowedTables(tables)
        self.user_words = BorrowedTables(user_words)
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
        """Cut a text into words.

        Parameters
        ----------
        text : str
            Of at most 16 million characters.

        Returns
        -------
        list of str
            They join to give the text back, so white space is a word too.
        """
        cdef Scratch[CutMemory] memory
        return token_list(text, self.find_ends(text, deref(memory)))

    def spans(self, text, /):
        """Find where each word of `cut` lies.

        Parameters
        ----------
        text : str
            Of at most 16 million characters.

        Returns
        -------
        list of (int, int)
            Each word is `text[start:end]`.
        """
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
        """Cut many texts.

        Parameters
        ----------
        texts : iterable of str
            A list, a column or a generator.
        n_jobs : int or None, default=1
            Threads, or -1 for every core. They cut while the caller's thread makes the strings.

        Returns
        -------
        list of list of str
            What `cut` gives for each text.
        """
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
                paused = pause_collector()
                try:
                    for i in range(len(result), ready):
                        result.append(token_list(given[i], deref(cutter).ends(i)))
                finally:
                    if paused:
                        PyGC_Enable()
        finally:
            cutter.reset()  # its threads read `given`
        return result

    def knows(self, word, /):
        """Say whether a word is a user word, or was among those that the segmenter learnt from.

        Parameters
        ----------
        word : str
            Its width, letter case and script make no difference.

        Returns
        -------
        bool
            A trained segmenter keeps only fingerprints, so one other word in 65,536 passes too.
        """
        return self.get().knows(read_text(word))


def cut_to_lines(Segmenter segmenter not None, texts, n_jobs):
    """One str with a line of words for each text, made without a str for each word."""
    cdef tuple given = as_texts(texts)
    cdef vector[Text] chars = read_texts(given)
    cdef vector[uint32_t] codes
    cdef unique_ptr[BatchCutter] cutter
    cdef size_t i, first, ready = 0
    cutter.reset(new BatchCutter(deref(segmenter.get()), chars, thread_count(n_jobs)))
    try:
        with nogil:
            while ready < chars.size():
                first = ready
                ready = deref(cutter).advance()
                for i in range(first, ready):
                    append_line(codes, chars[i], deref(cutter).ends(i))
    finally:
        cutter.reset()  # its threads read `given`
    return PyUnicode_FromKindAndData(4, codes.data(), codes.size())


def fold_words(Segmenter segmenter not None, words):
    """The words in simplified script, half width and lower case."""
    cdef tuple given = as_texts(words)
    return strings_of(segmenter.get().folded(read_texts(given)))


def word_confidence(Segmenter segmenter not None, text, size_t start, size_t end):
    """How likely it is that text[start:end], which the segmenter cut out, is a word."""
    return segmenter.get().confidence(read_text(text), start, end)


@cython.final
cdef class CorpusUnits:
    """Some texts' units, end to end: each one's symbol and end; and how many each text has."""
    cdef readonly object symbols, ends, counts


def split_units(Segmenter segmenter not None, texts):
    cdef tuple given = as_texts(texts)
    cdef CCorpusUnits found = segmenter.get().units(read_texts(given))
    cdef CorpusUnits units = CorpusUnits.__new__(CorpusUnits)
    units.symbols = view_of(found.symbols)
    units.ends = view_of(found.ends)
    units.counts = view_of(found.counts)
    return units


cdef extern from "core/text/sentences.hpp" namespace "pk" nogil:
    cdef cppclass CSpan "pk::Span":
        uint32_t start, end

    cdef cppclass CSentence "pk::Sentence":
        CSpan span

    vector[CSentence] sentences_of(const CharacterTable&, Text) except +translate


def sentence_spans(Segmenter segmenter not None, text):
    """Where each sentence lies. `segmenter` only lends its way of folding."""
    cdef vector[CSentence] found = sentences_of(segmenter.get().characters(), read_text(text))
    return [(found[i].span.start, found[i].span.end) for i in range(found.size())]
