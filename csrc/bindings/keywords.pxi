# The jieba drop-in's keyword extraction, from lists of words or pairs.

cdef extern from "core/jieba/keywords.hpp" namespace "pk::jieba" nogil:
    vector[uint32_t] best_first(const vector[double]&, size_t) except +translate

    cdef cppclass WordGraph:
        WordGraph(const vector[int32_t]&, size_t) except +translate
        vector[int32_t] nodes
        vector[double] rank(const vector[uint32_t]&) except +translate


cpdef bint may_be_keyword(str word, stop_words) except -1:
    """Whether it has two characters inside its white space, and in lower case is no stop word."""
    cdef Py_UCS4 code
    if len(word) < 2:
        return False
    for code in word:
        if not 0x4E00 <= code <= 0x9FD5:
            return len(word.strip()) > 1 and word.lower() not in stop_words
    return word not in stop_words


cdef list ranked(list keys, const vector[double]& weights, top, bint with_weight):
    cdef size_t count = len(range(len(keys))[: top or None])
    cdef vector[uint32_t] places = best_first(weights, count)
    return [(keys[i], weights[i]) if with_weight else keys[i] for i in places]


def rank_by_tfidf(list tokens, stop_words, idf, double median, top, bint with_weight):
    """`tokens` are words or pairs."""
    cdef dict numbers = {}
    cdef list keys = []
    cdef vector[double] counts, rarities
    cdef double total = 0
    cdef Py_ssize_t number
    cdef size_t i
    for token in tokens:
        word = token if PyUnicode_Check(token) else token.word
        if len(word) < 2:
            continue
        number = numbers.setdefault(token, len(keys))
        if number == len(keys):
            if not may_be_keyword(word, stop_words):
                numbers[token] = -1
                continue
            keys.append(token)
            counts.push_back(0)
            rarities.push_back(idf.get(word, median))
        if 0 <= number < <Py_ssize_t>counts.size():
            counts[number] += 1
            total += 1
    for i in range(counts.size()):
        counts[i] *= rarities[i] / total
    return ranked(keys, counts, top, with_weight)


def rank_by_textrank(list keys, size_t span, top, bint with_weight):
    """`keys` are a text's words or pairs, with None for those that are left out."""
    cdef dict numbers = {}
    cdef vector[int32_t] words = [
        -1 if key is None else numbers.setdefault(key, len(numbers)) for key in keys
    ]
    cdef unique_ptr[WordGraph] graph
    graph.reset(new WordGraph(words, span))
    distinct = list(numbers)
    nodes = [distinct[number] for number in deref(graph).nodes]
    order = sorted(range(len(nodes)), key=nodes.__getitem__)
    return ranked(nodes, deref(graph).rank(order), top, with_weight)


def textrank_keys(list pairs, flags, stop_words, bint with_flag):
    return [
        (each if with_flag else each.word)
        if each.flag in flags and may_be_keyword(each.word, stop_words)
        else None
        for each in pairs
    ]
