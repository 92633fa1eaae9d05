# The objects that the jieba drop-in returns.

cdef object FINISHED = iter(())


# `inspect.signature` reads the docstring's first line.
@cython.no_gc
@cython.freelist(256)
cdef class pair:
    """pair(word, flag)\n--\n
    A word and its part of speech.

    Parameters
    ----------
    word : str
        As the text spells it.
    flag : str
        Its part of speech, such as "n".
    """
    cdef public object word, flag

    @cython.critical_section
    def __init__(self, word, flag):
        self.word = word
        self.flag = flag

    @cython.critical_section
    def __iter__(self):
        return iter((self.word, self.flag))

    def __eq__(self, other):
        return isinstance(other, pair) and tuple(self) == tuple(other)

    def __lt__(self, other):
        word, _ = self
        return word < other.word

    @cython.critical_section
    def __hash__(self):
        return hash(self.word)

    @cython.critical_section
    def __str__(self):
        return f"{self.word}/{self.flag}"

    def __unicode__(self):
        return str(self)

    @cython.critical_section
    def __repr__(self):
        return f"pair({self.word!r}, {self.flag!r})"

    @cython.critical_section
    def __reduce__(self):
        return type(self), (self.word, self.flag), getattr(self, "__dict__", None)

    def __setstate__(self, dict attributes not None):
        """Takes a subclass's attributes, or the word and flag of a pair that jieba pickled."""
        for name, value in attributes.items():
            setattr(self, name, value)

    def encode(self, arg):
        """Write the pair as bytes.

        Parameters
        ----------
        arg : str
            The encoding.

        Returns
        -------
        bytes
            `word/flag`.
        """
        return str(self).encode(arg)


@cython.final
@cython.internal
cdef class LazyTokens:
    """A generator of the list that `make(*arguments)` gives, at a list iterator's speed.

    jieba's callers may test for a generator, so this claims to be one. With a real one, the
    benchmark `list(cut)` takes a third longer on lines of reviews and of news.
    """
    cdef object make
    cdef tuple arguments
    cdef object tokens
    cdef Py_ssize_t size

    @property
    def __class__(self):
        return GeneratorType  # for isinstance

    @cython.critical_section
    cdef object start(self):
        if self.tokens is None:
            self.tokens = FINISHED  # as it stays if `make` fails
            made = self.make(*self.arguments)
            self.size = len(made)
            self.tokens = iter(made)
        return self.tokens

    def __iter__(self):
        return self.start()

    def __next__(self):
        return next(self.start())

    def __length_hint__(self):
        self.start()
        return self.size

    def send(self, value):
        return next(self)

    @cython.critical_section
    def close(self):
        self.tokens = FINISHED

    def throw(self, error):
        self.close()
        raise error


cpdef LazyTokens lazy_tokens(make, tuple arguments):
    cdef LazyTokens tokens = LazyTokens.__new__(LazyTokens)
    tokens.make = make
    tokens.arguments = arguments
    return tokens
