# The jieba drop-in's tokenizer.

cdef extern from "core/jieba/cutter.hpp" namespace "pk" nogil:
    cdef cppclass Span:
        uint32_t start, end

    cdef cppclass WordList:
        vector[uint32_t] codes
        vector[uint32_t] starts


cdef extern from "core/jieba/cutter.hpp" namespace "pk::jieba" nogil:
    cdef cppclass CVocabulary "pk::jieba::Vocabulary":
        CVocabulary(Text) except +translate
        CVocabulary(const vector[Text]&, const vector[double]&) except +translate
        CVocabulary(const CVocabulary&) except +translate
        optional[double] frequency(Text) except +translate
        void set_frequency(Text, double) except +translate
        double total()
        void set_total(double)
        void forbid(Text) except +translate
        WordList first_words() except +translate

    cdef cppclass CRules "pk::jieba::Rules":
        CRules(const Tables&) except +translate

    cdef enum class Mode(uint8_t):
        kTagged

    const uint8_t kListed

    cdef cppclass Request:
        const CVocabulary* vocabulary
        const CRules* rules
        Mode mode
        cbool hmm

    cdef cppclass Suffix "pk::jieba::Tokens::Suffix":
        size_t token
        Span span

    cdef cppclass Tokens:
        vector[Span] spans
        vector[uint8_t] tags
        vector[Suffix] suffixes

    void jieba_cut "pk::jieba::cut"(const Request&, Text, Tokens&) except +translate

    cdef cppclass PieceCutter:
        PieceCutter(const Request&, Text, int) except +translate
        const Tokens* next() except +translate


cdef extern from "bindings/token_list.hpp" namespace "pk":
    list span_list(object, const vector[Span]&)


cdef extern from "Python.h":
    object PyUnicode_FromKindAndData(int, const void*, Py_ssize_t)
    void PyObject_GC_UnTrack(PyObject*)
    double PyOS_string_to_double(const char*, char**, void*) except? -1


cdef enum Shape:
    WORDS, LOCATED, PAIRS


def read_jieba_emissions(bytes pickled, uint32_t first, size_t count, double unseen):
    """[character - first][state], from jieba's {state: {character: score}}.

    Unpickling that would take a third of the start-up. It is text, with an entry a line.
    """
    cdef bytearray table = bytearray(count * 4 * sizeof(double))
    cdef double* scores = <double*><char*>table
    cdef char* at = pickled
    cdef char* end
    cdef size_t row = count, state = 0, i
    for i in range(4 * count):
        scores[i] = unseen
    while at := strchr(at, b"\n"):
        at += 1
        at += at[0] == b"s"
        at += at[0] == b"s"
        if at[0] == b"V" and at[1] == b"\\" and at[2] == b"u":
            row = strtoul(at + 3, NULL, 16) - first
        elif at[0] == b"V":
            state = b"BEMS".index(at[1])
        elif at[0] == b"F" and row < count:
            scores[4 * row + state] = PyOS_string_to_double(at + 1, &end, NULL)
    return table


@cython.final
cdef class JiebaRules:
    cdef unique_ptr[CRules] core
    cdef Borrowed tables
    cdef tuple tags

    def __cinit__(self, dict tables, tuple tags not None=()):
        self.tables, self.tags = Borrowed(tables), tags
        self.core.reset(new CRules(self.tables.tables))


@cython.no_gc
cdef class pair:
    """A word and its part of speech."""
    cdef public object word, flag

    def __init__(self, word, flag):
        self.word, self.flag = word, flag

    def __iter__(self):
        return iter((self.word, self.flag))

    def __eq__(self, other):
        return isinstance(other, pair) and self.word == other.word and self.flag == other.flag

    def __lt__(self, other):
        return self.word < other.word

    def __hash__(self):
        return hash(self.word)

    def __str__(self):
        return f"{self.word}/{self.flag}"

    def __unicode__(self):
        return str(self)

    def __repr__(self):
        return f"pair({self.word!r}, {self.flag!r})"

    def __reduce__(self):
        return type(self), (self.word, self.flag)

    def encode(self, encoding):
        return str(self).encode(encoding)


class NotText(TypeError, AttributeError):
    """jieba raises the latter."""


cpdef object jieba_text(given):
    if PyUnicode_Check(given):
        return given
    if not hasattr(given, "decode"):
        raise NotText(f"the text must be str or bytes, not {type(given).__name__}")
    try:
        return given.decode()
    except UnicodeDecodeError:
        return given.decode("gbk", "ignore")


cdef list token_objects(text, const Tokens* tokens, Shape shape, tuple tags, listed):
    cdef list words = span_list(text, tokens.spans)
    cdef size_t i
    cdef Suffix suffix
    cdef pair tagged
    cdef object end = 0
    for i in range(tokens.suffixes.size()):
        suffix = tokens.suffixes[i]
        words[suffix.token] += text[suffix.span.start : suffix.span.end]
    if shape == LOCATED:
        for i in range(tokens.spans.size()):
            follows = i > 0 and tokens.spans[i].start == tokens.spans[i - 1].end
            start = end if follows else <object>tokens.spans[i].start
            end = tokens.spans[i].end
            located = words[i], start, end
            PyObject_GC_UnTrack(<PyObject*>located)  # it can be in no cycle
            words[i] = located
    elif shape == PAIRS:
        for i in range(tokens.tags.size()):
            tagged = pair.__new__(pair)
            tagged.word = words[i]
            tagged.flag = tags[tokens.tags[i]]
            if tokens.tags[i] == kListed:
                tagged.flag = listed.get(tagged.word, tagged.flag)
            words[i] = tagged
    return words


@cython.final
cdef class JiebaWords:
    """From a dictionary file's text, a dict of frequencies, or another JiebaWords."""
    cdef shared_ptr[CVocabulary] core

    def __cinit__(self, source):
        cdef tuple words
        if isinstance(source, JiebaWords):
            self.core = (<JiebaWords>source).core
        elif isinstance(source, dict):
            words, frequencies = tuple(source), list(source.values())
            self.core.reset(new CVocabulary(read_texts(words), <vector[double]>frequencies))
        else:
            self.core.reset(new CVocabulary(read_text(source)))

    cdef CVocabulary* editable(self) except NULL:
        # Another tokenizer, or a cut in another thread, may be reading it.
        if self.core.use_count() > 1:
            self.core.reset(new CVocabulary(deref(self.core)))
        return self.core.get()

    def get(self, word, default=None):
        cdef optional[double] found
        if PyUnicode_Check(word):
            found = deref(self.core).frequency(read_text(word))
        return int(deref(found)) if found.has_value() else default

    def set(self, word, double frequency):
        self.editable().set_frequency(read_text(word), frequency)

    def forbid(self, word):
        self.editable().forbid(read_text(word))

    @property
    def total(self):
        return int(deref(self.core).total())

    @total.setter
    def total(self, double total):
        self.editable().set_total(total)

    def first_words(self):
        cdef WordList words = deref(self.core).first_words()
        cdef size_t i
        return [
            PyUnicode_FromKindAndData(
                4, &words.codes[words.starts[i]], words.starts[i + 1] - words.starts[i]
            )
            for i in range(words.starts.size() - 1)
        ]

    def cut(self, text, JiebaRules rules not None, int mode, bint hmm, int jobs=1, /):
        return self.run(jieba_text(text), rules, <Mode>mode, hmm, jobs, WORDS, None)

    def locate(self, text, JiebaRules rules not None, int mode, bint hmm, /):
        """(word, start, end) for each word."""
        return self.run(text, rules, <Mode>mode, hmm, 1, LOCATED, None)

    def tag(self, text, JiebaRules rules not None, listed, bint hmm, int jobs=1, /):
        """A pair for each word. `listed` maps the dictionary's words to their parts of speech."""
        return self.run(jieba_text(text), rules, Mode.kTagged, hmm, jobs, PAIRS, listed)

    cdef list run(self, text, JiebaRules rules, Mode mode, bint hmm, int jobs, Shape shape, listed):
        cdef shared_ptr[CVocabulary] held = self.core
        cdef Text chars = read_text(text)
        cdef Scratch[Tokens] memory
        cdef unique_ptr[PieceCutter] cutter
        cdef const Tokens* tokens
        cdef Request request
        request.vocabulary, request.rules = held.get(), rules.core.get()
        request.mode, request.hmm = mode, hmm
        if chars.size < LONG_TEXT:
            jieba_cut(request, chars, deref(memory))
            return token_objects(text, &deref(memory), shape, rules.tags, listed)

        cutter.reset(new PieceCutter(request, chars, jobs))
        result = []
        try:
            while True:
                with nogil:
                    tokens = deref(cutter).next()
                if tokens == NULL:
                    return result
                piece = token_objects(text, tokens, shape, rules.tags, listed)
                if result:
                    result += piece
                else:
                    result = piece
        finally:
            cutter.reset()  # its threads read `held`
