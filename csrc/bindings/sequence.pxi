cdef extern from "core/sequence/crf_model.hpp" namespace "pk" nogil:
    cdef cppclass CItems "pk::Items":
        size_t steps()

    cdef cppclass CItemRows "pk::ItemRows":
        void append(const CItems&) except +translate
        OwnedCsr[double] matrix() except +translate
        Tables names() except +translate

    cdef cppclass TaggingMemory:
        CItems items

    cdef cppclass CCrfModel "pk::CrfModel":
        CCrfModel(const Tables&, size_t) except +translate
        size_t stride()
        const int32_t* tag(const CItems&, TaggingMemory&) except +translate
        const double* marginals(const CItems&, TaggingMemory&) except +translate
        const double* emissions(const CItems&, TaggingMemory&) except +translate


cdef extern from "core/sequence/crfsuite_file.hpp" nogil:
    Tables c_read_crfsuite "pk::read_crfsuite"(ConstSpan[char]) except +translate
    Array c_write_crfsuite "pk::write_crfsuite"(const Tables&) except +translate


cdef extern from "bindings/items.hpp" namespace "pk":
    void read_items(object, cbool, CItems&) except +translate


def read_crfsuite(contents):
    cdef Borrowed given = borrow(contents)
    return from_tables(c_read_crfsuite(span_of[char](given.array, "contents")))


def write_crfsuite(dict tables):
    cdef BorrowedTables given = BorrowedTables(tables)
    return view_of(c_write_crfsuite(given.tables))


cdef class Items:
    """One sequence's features, read once."""
    cdef CItems core

    def __cinit__(self, sequence):
        if isinstance(sequence, Items):
            self.core = (<Items>sequence).core
        else:
            read_items(sequence, False, self.core)

    def __len__(self):
        return self.core.steps()


cdef CItems* items_of(sequence, bint strict, TaggingMemory& memory) except NULL:
    if isinstance(sequence, Items):
        return &(<Items>sequence).core
    read_items(sequence, strict, memory.items)
    return &memory.items


@cython.final
cdef class ItemRows:
    cdef CItemRows core

    def append(self, sequence, size_t steps, bint strict):
        """Add the sequence, unless it has another number of steps."""
        cdef Scratch[TaggingMemory] memory
        cdef CItems* items = items_of(sequence, strict, deref(memory))
        if items.steps() != steps:
            raise ValueError(f"it has {items.steps()} steps but {steps} labels")
        with cython.critical_section(self):
            self.core.append(deref(items))

    @cython.critical_section
    def matrix(self):
        """One row a step, and one column a feature."""
        cdef OwnedCsr[double] matrix = self.core.matrix()
        return csr_arrays(matrix.indptr, matrix.indices, matrix.data)

    @cython.critical_section
    def names(self):
        """The features' tables, "names" and "name_ends", as a model holds them."""
        return from_tables(self.core.names())


@cython.final
cdef class CrfModel:
    cdef unique_ptr[CCrfModel] core
    cdef BorrowedTables tables
    cdef tuple labels
    cdef dict blank_marginals
    cdef bint strict

    def __cinit__(self, dict tables, tuple labels not None, bint strict):
        self.tables = BorrowedTables(tables)
        self.labels = labels
        self.strict = strict
        self.blank_marginals = dict.fromkeys(labels)
        self.core.reset(new CCrfModel(self.tables.tables, len(labels)))

    @property
    def stride(self):
        """The doubles in a row of `emissions`: one a label, and then padding."""
        return deref(self.core).stride()

    cdef bint is_long(self, CItems* items):
        return items.steps() * deref(self.core).stride() > 8 * LONG_TEXT

    def tag(self, sequence, /):
        cdef Scratch[TaggingMemory] memory
        cdef CItems* items = items_of(sequence, self.strict, deref(memory))
        cdef const int32_t* path
        cdef size_t t
        if self.is_long(items):
            with nogil:
                path = deref(self.core).tag(deref(items), deref(memory))
        else:
            path = deref(self.core).tag(deref(items), deref(memory))
        return [self.labels[path[t]] for t in range(items.steps())]

    def marginals(self, sequence, /):
        cdef Scratch[TaggingMemory] memory
        cdef CItems* items = items_of(sequence, self.strict, deref(memory))
        cdef const double* row
        cdef dict step
        cdef size_t t, j
        if self.is_long(items):
            with nogil:
                row = deref(self.core).marginals(deref(items), deref(memory))
        else:
            row = deref(self.core).marginals(deref(items), deref(memory))
        result = []
        for t in range(items.steps()):
            step = self.blank_marginals.copy()  # quicker than growing a new one
            for j in range(<size_t>len(self.labels)):
                step[self.labels[j]] = row[j]
            result.append(step)
            row += deref(self.core).stride()
        return result

    def emissions(self, sequence, /):
        """The bytes of a row of `stride` doubles for each step."""
        cdef Scratch[TaggingMemory] memory
        cdef CItems* items = items_of(sequence, self.strict, deref(memory))
        cdef const double* rows = deref(self.core).emissions(deref(items), deref(memory))
        return (<const char*>rows)[: items.steps() * deref(self.core).stride() * sizeof(double)]
