# Reading str in place.

cdef extern from "core/features/analyzer.hpp" namespace "pk" nogil:
    const size_t kMaxTextLength

    cdef cppclass Text:
        const void* data
        size_t size
        int width

    cdef cppclass Document:
        Text text
        vector[uint32_t] ends

    cdef cppclass Codes "std::u32string_view":
        pass

    cdef cppclass WordList:
        size_t size()
        Codes operator[](size_t)
        vector[uint32_t] codes
        vector[uint32_t] starts


cdef extern from *:
    """
    #if PY_VERSION_HEX >= 0x030C0000
    #define pk_make_ready(text) 0
    #else
    #define pk_make_ready(text) PyUnicode_READY(text)
    #endif
    """
    int make_ready "pk_make_ready"(object) except -1
    object PyUnicode_FromKindAndData(int, const void*, Py_ssize_t)


# Below this many characters a call is too short to be worth giving up the GIL.
cdef enum:
    LONG_TEXT = 2048


cdef inline Text read_text(object text, Py_ssize_t index=-1) except *:
    cdef Text result
    if not PyUnicode_Check(text):
        which = "the text" if index < 0 else f"text {index}"
        raise TypeError(f"{which} must be a str, not {type(text).__name__}")
    make_ready(text)
    result.data = PyUnicode_DATA(text)
    result.size = PyUnicode_GET_LENGTH(text)
    result.width = PyUnicode_KIND(text)
    if result.size >= kMaxTextLength:
        raise ValueError(f"a text must have fewer than {kMaxTextLength:,} characters")
    return result


cpdef tuple as_texts(texts):
    """The texts in a tuple, which no other thread can change while we read them."""
    if isinstance(texts, (str, bytes)):
        raise TypeError("expected a list of texts, not one text: wrap it in a list")
    if getattr(texts, "ndim", 1) == 2 and hasattr(texts, "columns"):
        raise TypeError("expected a list of texts, not a table: pass its text column")
    return tuple(texts)


cdef vector[Text] read_texts(tuple texts) except *:
    cdef vector[Text] result
    cdef Py_ssize_t i
    result.reserve(len(texts))
    for i in range(len(texts)):
        result.push_back(read_text(texts[i], i))
    return move(result)


cdef list strings_of(const WordList& words):
    cdef size_t i
    return [
        PyUnicode_FromKindAndData(
            4, &words.codes[words.starts[i]], words.starts[i + 1] - words.starts[i]
        )
        for i in range(words.size())
    ]


cdef object read_document(object given, Document& document, Py_ssize_t index=-1):
    """Reads a str, or a list of words. Returns the str that must outlive `document`."""
    cdef size_t end = 0
    if not PyUnicode_Check(given) and isinstance(given, (list, tuple)):
        words = tuple(given)
        for word in words:
            if not PyUnicode_Check(word):
                raise TypeError(f"a text that is already cut must hold only str, not {word!r}")
            if PyUnicode_GET_LENGTH(word) > 0:
                end += PyUnicode_GET_LENGTH(word)
                document.ends.push_back(end)
        given = "".join(words)
    (&document).text = read_text(given, index)
    return given


@cython.final
@cython.internal
cdef class Documents:
    cdef vector[Document] items
    cdef list strings

    def __cinit__(self, texts):
        cdef tuple given = as_texts(texts)
        cdef Py_ssize_t i
        self.items.resize(len(given))
        self.strings = [read_document(given[i], self.items[i], i) for i in range(len(given))]
