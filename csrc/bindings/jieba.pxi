# The jieba drop-in's tokenizer.

cdef extern from "core/jieba/cutter.hpp" namespace "pk::jieba" nogil:
    cdef cppclass Entries:
        pass

    Entries read_entries(ConstSpan[uint8_t], cbool) except +translate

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
        PartsOfSpeech(Entries) except +translate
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


cdef extern from "core/common/threads.hpp" namespace "pk" nogil:
    bint is_sole_owner(const shared_ptr[CVocabulary]&)


cdef extern from "core/jieba/pickles.hpp" namespace "pk::jieba" nogil:
    Array read_emissions(ConstSpan[char], double) except +translate
    Tables read_tag_hmm(ConstSpan[char], ConstSpan[char], vector[string], double) except +translate


cdef extern from "bindings/token_list.hpp" namespace "pk":
    list span_list(object, const vector[Span]&)


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(PyObject*)


cdef enum Shape:
    WORDS, LOCATED, PAIRS


def read_jieba_emissions(pickled, double unseen):
    cdef Borrowed given = borrow(pickled)
    return view_of(read_emissions(span_of[char](given.array, "pickled"), unseen))


def read_jieba_tag_hmm(emissions, states, tags, double unseen):
    cdef Borrowed held_emissions = borrow(emissions)
    cdef Borrowed held_states = borrow(states)
    return from_tables(
        read_tag_hmm(
            span_of[char](held_emissions.array, "emissions"),
            span_of[char](held_states.array, "states"),
            [tag.encode() for tag in tags],
            unseen,
        )
    )


cdef Entries entries_in(Borrowed file, bint with_parts_of_speech) except *:
    return read_entries(span_of[uint8_t](file.array, "contents"), with_parts_of_speech)


@cython.final
cdef class JiebaRules:
    cdef unique_ptr[CRules] core
    cdef BorrowedTables tables
    cdef tuple tags

    def __cinit__(self, dict tables, tuple tags not None=()):
        self.tables = BorrowedTables(tables)
        self.tags = tags
        self.core.reset(new CRules(self.tables.tables))


@cython.final
cdef class JiebaTags:
    """Words' parts of speech: those in a dictionary file's bytes, if given, under the `edits`."""
    cdef unique_ptr[PartsOfSpeech] core
    cdef tuple names
    cdef readonly object edits

    def __cinit__(self, contents, edits):
        cdef Borrowed file
        self.names = ("x",)
        self.edits = edits
        if contents is not None:
            file = borrow(contents)
            self.core.reset(new PartsOfSpeech(entries_in(file, True)))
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
    """A str as it is; bytes as UTF-8, or else as GBK."""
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
            self.core = (<JiebaWords>source).held()
        elif isinstance(source, dict):
            words = tuple(source)
            frequencies = list(source.values())
            self.core.reset(new CVocabulary(read_texts(words), <vector[double]>frequencies))
        else:
            file = borrow(source)
            self.core.reset(new CVocabulary(entries_in(file, False)))

    cdef shared_ptr[CVocabulary] held(self):
        """It stays as it is for as long as the caller keeps it."""
        cdef shared_ptr[CVocabulary] core
        with cython.critical_section(self):
            core = self.core
        return core

    cdef CVocabulary* editable(self) except NULL:
        """For a caller in this object's critical section."""
        # Another tokenizer, or a cut in another thread, may be reading it.
        if not is_sole_owner(self.core):
            self.core.reset(new CVocabulary(deref(self.core)))
        return self.core.get()

    def get(self, word, default=None):
        cdef optional[double] found
        if PyUnicode_Check(word):
            found = self.held().get().frequency(read_text(word))
        return int(deref(found)) if found.has_value() else default

    def set(self, word, double frequency):
        cdef Text text = read_text(word)
        with cython.critical_section(self):
            self.editable().set_frequency(text, frequency)

    def forbid(self, word, bint forbidden):
        cdef Text text = read_text(word)
        with cython.critical_section(self):
            self.editable().forbid(text, forbidden)

    @property
    def total(self):
        return int(self.held().get().total())

    @total.setter
    def total(self, double total):
        with cython.critical_section(self):
            self.editable().set_total(total)

    def first_words(self):
        return strings_of(self.held().get().first_words())

    cdef list run(
        self, text, JiebaRules rules, Mode mode, bint hmm, int jobs, Shape shape, JiebaTags listed
    ):
        cdef shared_ptr[CVocabulary] held = self.held()
        cdef Text chars = read_text(text, -1, kMaxTextLength - 1)  # jieba sets no limit
        cdef Scratch[Tokens] memory
        cdef unique_ptr[PieceCutter] cutter
        cdef const Tokens* tokens
        cdef Request request
        request.vocabulary = held.get()
        request.rules = rules.core.get()
        request.listed = listed.core.get() if listed is not None else <PartsOfSpeech*>NULL
        request.mode = mode
        request.hmm = hmm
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
        cdef JiebaWords words
        with cython.critical_section(self):  # another thread may be replacing them
            words = <JiebaWords?>self._words
            usual_rules = self._rules
        cdef JiebaRules chosen = <JiebaRules?>(usual_rules() if rules is None else rules)
        return words.run(jieba_text(text), chosen, mode, hmm, self._jobs, shape, listed)

    def lcut(self, sentence, bint cut_all=False, bint HMM=True, bint use_paddle=False):
        """Cut a text into its likeliest words.

        Parameters
        ----------
        sentence : str or bytes
            Bytes are read as UTF-8, or else as GBK.
        cut_all : bool, default=False
            Give every dictionary word, also where they overlap.
        HMM : bool, default=True
            Guess at words that the dictionary lacks.
        use_paddle : bool, default=False
            After `enable_paddle`, leave the work to jieba's PaddlePaddle model.

        Returns
        -------
        list of str
            The words that jieba gives.
        """
        if use_paddle and self._paddle is not None:
            return list(self._paddle.cut(sentence, use_paddle=True))
        return self.run(sentence, Mode.kFull if cut_all else Mode.kPrecise, HMM)

    def cut(self, sentence, cut_all=False, HMM=True, use_paddle=False):
        """Cut a text as `lcut` does, when the first word is asked for.

        Parameters
        ----------
        sentence : str or bytes
            Bytes are read as UTF-8, or else as GBK.
        cut_all : bool, default=False
            Give every dictionary word, also where they overlap.
        HMM : bool, default=True
            Guess at words that the dictionary lacks.
        use_paddle : bool, default=False
            After `enable_paddle`, leave the work to jieba's PaddlePaddle model.

        Returns
        -------
        generator of str
            The words that jieba gives.
        """
        return lazy_tokens(LCUT, (self, sentence, cut_all, HMM, use_paddle))

    def lcut_for_search(self, sentence, bint HMM=True):
        """Cut a text for a search index.

        Parameters
        ----------
        sentence : str or bytes
            Bytes are read as UTF-8, or else as GBK.
        HMM : bool, default=True
            Guess at words that the dictionary lacks.

        Returns
        -------
        list of str
            The likeliest words, each after the words of two and three characters inside it.
        """
        return self.run(sentence, Mode.kSearch, HMM)

    def cut_for_search(self, sentence, HMM=True):
        """Cut a text as `lcut_for_search` does, when the first word is asked for.

        Parameters
        ----------
        sentence : str or bytes
            Bytes are read as UTF-8, or else as GBK.
        HMM : bool, default=True
            Guess at words that the dictionary lacks.

        Returns
        -------
        generator of str
            The likeliest words, each after the words of two and three characters inside it.
        """
        return lazy_tokens(LCUT_FOR_SEARCH, (self, sentence, HMM))

    def tokenize(self, unicode_sentence, mode="default", HMM=True):
        """Cut a text, and say where each word lies.

        Parameters
        ----------
        unicode_sentence : str
            The text. Bytes are refused.
        mode : str, default="default"
            Any other gives the words of `cut_for_search`.
        HMM : bool, default=True
            Guess at words that the dictionary lacks.

        Returns
        -------
        generator of (str, int, int)
            Each word, its start and its end.
        """
        return lazy_tokens(LOCATE, (self, unicode_sentence, mode != "default", HMM))

    def _locate(self, text, bint search, bint hmm, /):
        if not PyUnicode_Check(text):
            raise ValueError("jieba: the input parameter should be unicode.")
        return self.run(text, Mode.kSearch if search else Mode.kPrecise, hmm, LOCATED)


def jieba_guess(JiebaCutter cutter not None, text, /):
    """The words by the HMM alone."""
    return cutter.run(text, Mode.kGuess, True)


def jieba_tag(
    JiebaCutter cutter not None, text, bint hmm, rules not None, JiebaTags listed not None, /
):
    """The words, each paired with its part of speech."""
    return cutter.run(text, Mode.kTagged, hmm, PAIRS, rules, listed)


cdef object LCUT, LCUT_FOR_SEARCH, LOCATE
LCUT, LCUT_FOR_SEARCH, LOCATE = [
    vars(JiebaCutter)[name] for name in ("lcut", "lcut_for_search", "_locate")
]
