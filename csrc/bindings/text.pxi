# Reading str in place.

cdef extern from "core/features/analyzer.hpp" namespace "pk" nogil:
    const size_t kMaxTextLength

    cdef cppclass Text:
        const void* data
        size_t size
        int width

    cdef cppclass Span:
        uint32_t start, end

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


cdef extern from "Python.h":
    object PyUnicode_FromKindAndData(int, const void*, Py_ssize_t)


# Below this many characters a call is too short to be worth giving up the GIL.
cdef enum:
    LONG_TEXT = 2048


# The costliest calls take some 150 bytes a character, which a process of 4 GB can then afford.
cdef enum:
    TEXT_LIMIT = 16_000_000

MAX_TEXT_LENGTH = TEXT_LIMIT


cdef str name_of_text(Py_ssize_t index):
    return "the text" if index < 0 else f"text {index}"


cpdef bint is_missing(value) except -1:
    """Whether this is what a table holds in an empty cell: None, NaN, or pandas' NA or NaT."""
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return hasattr(value, "is_integer") and value != value


cdef refuse_text(object text, Py_ssize_t index):
    cause = f"{name_of_text(index)} must be a str, not {type(text).__name__}"
    if is_missing(text):
        cause += f': it is missing ({text}), so drop it or fill it with ""'
    raise TypeError(cause)


cdef inline Text read_text(object text, Py_ssize_t index=-1, size_t limit=TEXT_LIMIT) except *:
    cdef Text result
    if not PyUnicode_Check(text):
        refuse_text(text, index)
    result.data = PyUnicode_DATA(text)
    result.size = PyUnicode_GET_LENGTH(text)
    result.width = PyUnicode_KIND(text)
    if result.size > limit:
        raise ValueError(
            f"{name_of_text(index)} has {result.size:,} characters, and the limit is {limit:,}"
        )
    return result


cpdef object plain_column(column):
    """A column of NumPy, pandas, Polars or Arrow as a list of Python values; anything else as it is."""
    if type(column) is list or type(column) is tuple:
        return column
    for method in "to_pylist", "to_list", "tolist":
        if hasattr(column, method):
            return getattr(column, method)()
    return column


cpdef object iter_texts(texts):
    """The texts one by one. A generator is not read ahead."""
    if isinstance(texts, (str, bytes)):
        raise TypeError("expected a list of texts, not one text: wrap it in a list")
    if hasattr(texts, "columns"):
        raise TypeError("expected a list of texts, not a table: pass its text column")
    return iter(plain_column(texts))


cpdef tuple as_texts(texts):
    """The texts in a tuple, which no other thread can change while we read them."""
    if type(texts) is list or type(texts) is tuple:
        return tuple(texts)
    return tuple(iter_texts(texts))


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
    if not PyUnicode_Check(given):
        given = plain_column(given)
    if isinstance(given, (list, tuple)):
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
