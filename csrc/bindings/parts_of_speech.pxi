cdef extern from "core/segment/pos_tagger.hpp" namespace "pk" nogil:
    const int kPosLanes "pk::pos_layout::kLanes"
    const int kPosAffixes "pk::pos_layout::kAffixes"

    cdef cppclass PosPatterns:
        pass

    cdef cppclass PosMemory "pk::PosTagger::Memory":
        pass

    cdef cppclass PosTags "pk::PosTagger::Tags":
        size_t size()
        uint8_t operator[](size_t)

    cdef cppclass Tagged "pk::PosTagger::Tagged":
        TokenEnds ends
        PosTags tags

    cdef cppclass CPosTagger "pk::PosTagger":
        CPosTagger(const CSegmenter&, const Tables&, size_t) except +translate
        Tagged tag(Text, PosMemory&) except +translate
        PosTags tag(Text, TokenEnds, PosMemory&) except +translate
        PosTags tag(const vector[Text]&, PosMemory&) except +translate

    Array c_pos_keys "pk::pos_keys"(const CharacterTable&, const vector[Text]&) except +translate
    Tables c_build_pos_maps "pk::build_pos_maps"(
        ConstSpan[uint64_t], ConstSpan[PosPatterns], ConstSpan[uint64_t]
    ) except +translate


cdef extern from "bindings/token_list.hpp" namespace "pk":
    list tagged_list(object, TokenEnds, PosTags, tuple)


class PosLayout:
    """See csrc/core/segment/pos_tagger.hpp."""
    LANES = kPosLanes
    AFFIXES = kPosAffixes


cdef class PosTagger:
    cdef unique_ptr[CPosTagger] core
    cdef Segmenter cutter
    cdef BorrowedTables tables
    cdef tuple names

    def __init__(self, Segmenter segmenter not None, dict tables, tuple tags not None):
        if self.tables is not None:
            raise TypeError("a tagger cannot be changed")
        if not all([type(name) is str for name in tags]):
            raise TypeError("every tag must be a str")
        self.tables = BorrowedTables(tables)
        self.cutter = segmenter
        self.names = tags
        self.core.reset(new CPosTagger(deref(segmenter.get()), self.tables.tables, len(tags)))

    cdef CPosTagger* get(self) except NULL:
        if not self.core:
            raise TypeError("this tagger has no model: train one, or load one")
        return self.core.get()

    def tag(self, text, /):
        """Cut a text, and give each word its part of speech.

        Parameters
        ----------
        text : str
            Of at most 16 million characters.

        Returns
        -------
        list of (str, str)
            The segmenter's words, each with its tag. White space is tagged as punctuation is.
        """
        cdef CPosTagger* core = self.get()
        cdef Scratch[PosMemory] memory
        cdef Text chars = read_text(text)
        cdef Tagged found
        if chars.size < LONG_TEXT:
            found = core.tag(chars, deref(memory))
        else:
            with nogil:
                found = core.tag(chars, deref(memory))
        return tagged_list(text, found.ends, found.tags, self.names)

    def tag_batch(self, texts, n_jobs=1):
        """Tag many texts.

        Parameters
        ----------
        texts : iterable of str
            A list, a column or a generator.
        n_jobs : int or None, default=1
            Threads, or -1 for every core. They cut while the caller's thread tags.

        Returns
        -------
        list of list of (str, str)
            What `tag` gives for each text.
        """
        cdef CPosTagger* core = self.get()
        cdef tuple given = as_texts(texts)
        cdef vector[Text] chars = read_texts(given)
        cdef Scratch[PosMemory] memory
        cdef unique_ptr[BatchCutter] cutter
        cdef TokenEnds ends
        cdef size_t i, ready = 0
        cutter.reset(new BatchCutter(deref(self.cutter.get()), chars, thread_count(n_jobs)))
        result = []
        try:
            while ready < chars.size():
                with nogil:
                    ready = deref(cutter).advance()
                for i in range(len(result), ready):
                    ends = deref(cutter).ends(i)
                    result.append(
                        tagged_list(given[i], ends, core.tag(chars[i], ends, deref(memory)), self.names)
                    )
        finally:
            cutter.reset()  # its threads read `given`
        return result

    def tag_words(self, words, /):
        """Tag a sentence that is already cut.

        Parameters
        ----------
        words : iterable of str
            None of them empty.

        Returns
        -------
        list of str
            One tag a word.
        """
        if isinstance(words, str):
            raise TypeError("expected a list of words, not one str: use tag for a text")
        cdef tuple given = as_texts(words)
        cdef Scratch[PosMemory] memory
        cdef PosTags tags = self.get().tag(read_texts(given), deref(memory))
        return [self.names[tags[i]] for i in range(tags.size())]


def pos_keys(Segmenter segmenter not None, words):
    """For each word, its own key and then those of its PosLayout.AFFIXES affixes."""
    cdef tuple given = as_texts(words)
    return view_of(c_pos_keys(segmenter.get().characters(), read_texts(given)))


def build_pos_maps(word_keys, word_rows, affix_keys):
    """`word_rows` has each word's three patterns; see PosPatterns in pos_tagger.hpp."""
    cdef Borrowed held_words = borrow(word_keys)
    cdef Borrowed held_rows = borrow(word_rows)
    cdef Borrowed held_affixes = borrow(affix_keys)
    return from_tables(
        c_build_pos_maps(
            span_of[uint64_t](held_words.array, "word_keys"),
            span_of[PosPatterns](held_rows.array, "word_rows"),
            span_of[uint64_t](held_affixes.array, "affix_keys"),
        )
    )
