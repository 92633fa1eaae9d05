# The jieba drop-in's tokenizer.
#
# A docstring that opens with a signature and a line of `--` is what `inspect.signature` reads.

cdef extern from "core/jieba/cutter.hpp" namespace "pk" nogil:
    cdef cppclass Span:
        uint32_t start, end


cdef extern from "core/jieba/cutter.hpp" namespace "pk::jieba" nogil:
    cdef cppclass Entries:
        pass

    Entries read_entries(const Tables&, cbool) except +translate
    Tables read_emissions(const Tables&, double) except +translate

    cdef cppclass CVocabulary "pk::jieba::Vocabulary":
        CVocabulary(const Entries&) except +translate
        CVocabulary(const vector[Text]&, const vector[double]&) except +translate
        CVocabulary(const CVocabulary&) except +translate
        optional[double] frequency(Text) except +translate
        void set_frequency(Text, double) except +translate
        double total()
        void set_total(double)
        void forbid(Text, cbool) except +translate
        WordList first_words() except +translate

    cdef cppclass PartsOfSpeech:
        PartsOfSpeech(const Entries&) except +translate
        uint32_t find(Codes)
        WordList words() except +translate
        vector[string] names

    cdef cppclass CRules "pk::jieba::Rules":
        CRules(const Tables&) except +translate

    cdef enum class Mode(uint8_t):
        kPrecise, kSearch, kFull, kTagged, kGuess

    const uint8_t kListed

    cdef cppclass Request:
        const CVocabulary* vocabulary
        const CRules* rules
        const PartsOfSpeech* listed
        Mode mode
        cbool hmm

    cdef cppclass Suffix "pk::jieba::Tokens::Suffix":
        size_t token
        Span span

    cdef cppclass Tokens:
        vector[Span] spans
        vector[uint32_t] tags
        vector[Suffix] suffixes

    void jieba_cut "pk::jieba::cut"(const Request&, Text, Tokens&) except +translate

    cdef cppclass PieceCutter:
        PieceCutter(const Request&, Text, int) except +translate
        const Tokens* next() except +translate


cdef extern from "bindings/token_list.hpp" namespace "pk":
    list span_list(object, const vector[Span]&)


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(PyObject*)


cdef enum Shape:
    WORDS, LOCATED, PAIRS


def read_jieba_emissions(pickled, double unseen):
    cdef Borrowed given = Borrowed({"file": pickled})
    return from_tables(read_emissions(given.tables, unseen))


@cython.final
cdef class JiebaRules:
    cdef unique_ptr[CRules] core
    cdef Borrowed tables
    cdef tuple tags

    def __cinit__(self, dict tables, tuple tags not None=()):
        self.tables, self.tags = Borrowed(tables), tags
        self.core.reset(new CRules(self.tables.tables))


@cython.final
cdef class JiebaTags:
    """Words' parts of speech: those in a dictionary file's bytes, if given, under the `edits`."""
    cdef unique_ptr[PartsOfSpeech] core
    cdef tuple names
    cdef readonly object edits

    def __cinit__(self, contents, edits):
        cdef Borrowed file
        self.names, self.edits = ("x",), edits
        if contents is not None:
            file = Borrowed({"file": contents})
            self.core.reset(new PartsOfSpeech(read_entries(file.tables, True)))
            self.names += tuple([name.decode() for name in deref(self.core).names][1:])

    def to_dict(self):
        """With no file, the edits themselves."""
        if not self.core:
            return self.edits
        cdef WordList words = deref(self.core).words()
        places = [deref(self.core).find(words[i]) for i in range(words.size())]
        tagged = zip(strings_of(words), places)
        return {word: self.names[place] for word, place in tagged if place} | self.edits


class NotText(TypeError, AttributeError):
    """jieba raises the latter."""


cpdef object jieba_text(sentence):
    """jieba_text(sentence)\n--\n
    A str as it is; bytes as UTF-8, or else as GBK.
    """
    if PyUnicode_Check(sentence):
        return sentence
    if not hasattr(sentence, "decode"):
        raise NotText(f"the text must be str or bytes, not {type(sentence).__name__}")
    try:
        return sentence.decode()
    except UnicodeDecodeError:
        return sentence.decode("gbk", "ignore")


cdef list token_objects(text, const Tokens* tokens, Shape shape, tuple tags, JiebaTags listed):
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
        edited = bool(listed.edits)
        for i in range(tokens.tags.size()):
            tagged = pair.__new__(pair)
            tagged.word = words[i]
            if tokens.tags[i] < kListed:
                tagged.flag = tags[tokens.tags[i]]
            else:
                tagged.flag = listed.names[tokens.tags[i] - kListed]
                if edited:
                    tagged.flag = listed.edits.get(tagged.word, tagged.flag)
            words[i] = tagged
    return words


@cython.final
cdef class JiebaWords:
    """From a dictionary file's bytes, a dict of frequencies, or another JiebaWords."""
    cdef shared_ptr[CVocabulary] core

    def __cinit__(self, source):
        cdef tuple words
        cdef Borrowed file
        if isinstance(source, JiebaWords):
            self.core = (<JiebaWords>source).core
        elif isinstance(source, dict):
            words, frequencies = tuple(source), list(source.values())
            self.core.reset(new CVocabulary(read_texts(words), <vector[double]>frequencies))
        else:
            file = Borrowed({"file": source})
            self.core.reset(new CVocabulary(read_entries(file.tables, False)))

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

    def forbid(self, word, bint forbidden):
        self.editable().forbid(read_text(word), forbidden)

    @property
    def total(self):
        return int(deref(self.core).total())

    @total.setter
    def total(self, double total):
        self.editable().set_total(total)

    def first_words(self):
        return strings_of(deref(self.core).first_words())

    cdef list run(
        self, text, JiebaRules rules, Mode mode, bint hmm, int jobs, Shape shape, JiebaTags listed
    ):
        cdef shared_ptr[CVocabulary] held = self.core
        cdef Text chars = read_text(text, -1, kMaxTextLength - 1)  # jieba sets no limit
        cdef Scratch[Tokens] memory
        cdef unique_ptr[PieceCutter] cutter
        cdef const Tokens* tokens
        cdef Request request
        request.vocabulary, request.rules = held.get(), rules.core.get()
        request.listed = listed.core.get() if listed is not None else <PartsOfSpeech*>NULL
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


cdef class JiebaCutter:
    """The cutting half of a Tokenizer, here because a Python call costs as much as a short line."""
    cdef public JiebaWords _words
    cdef public object _rules  # gives the JiebaRules
    cdef public bint initialized
    cdef public int _jobs

    cdef list run(self, text, Mode mode, bint hmm, Shape shape=WORDS, rules=None, listed=None):
        if not self.initialized:
            self.initialize()
        cdef JiebaWords words = <JiebaWords?>self._words
        cdef JiebaRules chosen = <JiebaRules?>(self._rules() if rules is None else rules)
        return words.run(jieba_text(text), chosen, mode, hmm, self._jobs, shape, listed)

    def lcut(self, sentence, bint cut_all=False, bint HMM=True, bint use_paddle=False):
        """lcut($self, sentence, cut_all=False, HMM=True, use_paddle=False)\n--\n
        The likeliest words; or with `cut_all`, every word. `HMM` guesses at unknown ones.
        """
        if use_paddle and self._paddle is not None:
            return list(self._paddle.cut(sentence, use_paddle=True))
        return self.run(sentence, Mode.kFull if cut_all else Mode.kPrecise, HMM)

    def cut(self, sentence, cut_all=False, HMM=True, use_paddle=False):
        """cut($self, sentence, cut_all=False, HMM=True, use_paddle=False)\n--\n
        `lcut`, as a generator.
        """
        return lazy_tokens(LCUT, (self, sentence, cut_all, HMM, use_paddle))

    def lcut_for_search(self, sentence, bint HMM=True):
        """lcut_for_search($self, sentence, HMM=True)\n--\n
        The likeliest words, each after the words of two and three characters inside it.
        """
        return self.run(sentence, Mode.kSearch, HMM)

    def cut_for_search(self, sentence, HMM=True):
        """cut_for_search($self, sentence, HMM=True)\n--\n
        `lcut_for_search`, as a generator.
        """
        return lazy_tokens(LCUT_FOR_SEARCH, (self, sentence, HMM))

    def tokenize(self, unicode_sentence, mode="default", HMM=True):
        """tokenize($self, unicode_sentence, mode='default', HMM=True)\n--\n
        Generates (word, start, end) for each word. Any other `mode` is the search mode.
        """
        return lazy_tokens(LOCATE, (self, unicode_sentence, mode != "default", HMM))

    def _locate(self, text, bint search, bint hmm, /):
        if not PyUnicode_Check(text):
            raise ValueError("jieba: the input parameter should be unicode.")
        return self.run(text, Mode.kSearch if search else Mode.kPrecise, hmm, LOCATED)

    def _guess(self, text, /):
        return self.run(text, Mode.kGuess, True)

    def _tag(self, text, bint hmm, rules not None, JiebaTags listed not None, /):
        return self.run(text, Mode.kTagged, hmm, PAIRS, rules, listed)


cdef object LCUT, LCUT_FOR_SEARCH, LOCATE
LCUT, LCUT_FOR_SEARCH, LOCATE = [
    vars(JiebaCutter)[name] for name in ("lcut", "lcut_for_search", "_locate")
]
