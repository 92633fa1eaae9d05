# Arrays, to and from Python's buffers, without copying.

cdef extern from "core/common/tables.hpp" namespace "pk" nogil:
    cdef cppclass Dtype:
        size_t bytes
        const char* format()

    Dtype dtype_from_format "pk::Dtype::from_format"(const char*, size_t)

    cdef cppclass Array:
        void* data
        size_t bytes
        Dtype dtype

    cdef cppclass OwnedCsr[Value]:
        Array indptr, indices, data

    cdef cppclass ConstSpan[T]:
        size_t size()
        const T* data()
        T operator[](size_t)

    ConstSpan[T] span_of[T](const Array&, const char*) except +translate
    Array to_array(...) except +translate

    ctypedef cmap[string, Array] Tables


@cython.final
@cython.internal
cdef class OwnedBuffer:
    cdef Array array
    cdef Py_ssize_t size

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.array.data, self.array.bytes, 0, flags)
        if flags & PyBUF_FORMAT and flags & PyBUF_ND:
            view.format = <char*>self.array.dtype.format()
            view.itemsize = self.array.dtype.bytes
            view.shape = &self.size


cdef object view_of(const Array& array):
    cdef OwnedBuffer owned = OwnedBuffer.__new__(OwnedBuffer)
    owned.array = array
    owned.size = array.bytes // array.dtype.bytes
    return memoryview(owned)


cdef dict from_tables(Tables tables):
    return {item.first.decode(): view_of(item.second) for item in tables}


@cython.final
cdef class CsrArrays:
    """A sparse matrix that a kernel made."""
    cdef readonly object indptr, indices, data


cdef CsrArrays csr_arrays(const Array& indptr, const Array& indices, const Array& data):
    cdef CsrArrays matrix = CsrArrays.__new__(CsrArrays)
    matrix.indptr = view_of(indptr)
    matrix.indices = view_of(indices)
    matrix.data = view_of(data)
    return matrix


@cython.final
@cython.internal
cdef class Borrowed:
    """An array in Python's memory, which stays in place for as long as this lives."""
    cdef Array array
    cdef object view


cdef Borrowed borrow(buffer):
    cdef Borrowed held = Borrowed.__new__(Borrowed)
    held.view = memoryview(buffer)
    cdef Py_buffer* raw = PyMemoryView_GET_BUFFER(held.view)
    if not PyBuffer_IsContiguous(raw, b"C"):
        raise ValueError("an array is not contiguous")
    held.array.data = raw.buf
    held.array.bytes = raw.len
    held.array.dtype = dtype_from_format(raw.format, raw.itemsize)
    return held


@cython.final
@cython.internal
cdef class BorrowedTables:
    cdef Tables tables
    cdef list arrays

    def __cinit__(self, dict buffers not None):
        cdef Borrowed held
        self.arrays = []
        for name, buffer in buffers.items():
            held = borrow(buffer)
            self.arrays.append(held)
            self.tables[name.encode()] = held.array
