# Building the tables that segmenters read. Each `segmenter` only lends its way of folding.

cdef extern from "core/segment/crf_tagger.hpp" namespace "pk" nogil:
    cdef cppclass PairWeights:
        pass

    cdef cppclass CrfPatterns:
        ConstSpan[uint64_t] pair_keys, word_keys
        ConstSpan[PairWeights] pair_weights
        ConstSpan[uint8_t] word_rows

    Tables c_build_crf_maps "pk::build_crf_maps"(const CrfPatterns&) except +translate


cdef extern from "core/segment/dictionary_tagger.hpp" nogil:
    Tables c_build_word_costs "pk::build_word_costs"(
        const CharacterTable&, const vector[Text]&, ConstSpan[double]
    ) except +translate


cdef extern from "core/text/word_set.hpp" nogil:
    Tables c_build_word_set "pk::WordSet::build"(
        const CharacterTable&, const vector[Text]&
    ) except +translate


def build_crf_maps(pair_keys, pair_weights, word_keys, word_rows):
    """See CrfPatterns in crf_tagger.hpp."""
    cdef Borrowed held_pairs = borrow(pair_keys)
    cdef Borrowed held_weights = borrow(pair_weights)
    cdef Borrowed held_words = borrow(word_keys)
    cdef Borrowed held_rows = borrow(word_rows)
    cdef CrfPatterns patterns
    patterns.pair_keys = span_of[uint64_t](held_pairs.array, "pair_keys")
    patterns.pair_weights = span_of[PairWeights](held_weights.array, "pair_weights")
    patterns.word_keys = span_of[uint64_t](held_words.array, "word_keys")
    patterns.word_rows = span_of[uint8_t](held_rows.array, "word_rows")
    return from_tables(c_build_crf_maps(patterns))


def build_word_set(Segmenter segmenter not None, words):
    """The fingerprints by which a tagger `knows` these words."""
    cdef tuple given = as_texts(words)
    cdef vector[Text] texts = read_texts(given)
    cdef CSegmenter* core = segmenter.get()
    cdef Tables built
    with nogil:
        built = c_build_word_set(core.characters(), texts)
    return from_tables(built)


def build_word_costs(Segmenter segmenter not None, words, frequencies):
    """A dictionary whose values are the words' negative log probabilities."""
    cdef tuple given = as_texts(words)
    cdef vector[Text] texts = read_texts(given)
    cdef Borrowed held = borrow(frequencies)
    cdef ConstSpan[double] counts = span_of[double](held.array, "frequencies")
    cdef CSegmenter* core = segmenter.get()
    cdef Tables built
    with nogil:
        built = c_build_word_costs(core.characters(), texts, counts)
    return from_tables(built)


def build_user_words(Segmenter segmenter not None, words, bint force):
    """A dictionary of the segmenter's user words and these."""
    cdef tuple given = as_texts(words)
    cdef vector[Text] texts = read_texts(given)
    cdef CSegmenter* core = segmenter.get()
    cdef Tables built
    with nogil:
        built = core.add_user_words(texts, force)
    return from_tables(built)
