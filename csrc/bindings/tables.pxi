# Named arrays, to and from dicts of buffers, without copying.

cdef extern from "core/common/tables.hpp" namespace "pk" nogil:
    cdef cppclass Array:
        void* data
        size_t bytes
        size_t item_bytes
        const char* format

    ctypedef cmap[string, Array] Tables


@cython.final
@cython.internal
cdef class OwnedArray:
    cdef Array array
    cdef Py_ssize_t size

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.array.data, self.array.bytes, 0, flags)
        if flags & PyBUF_FORMAT and flags & PyBUF_ND:
            view.format = <char*>self.array.format
            view.itemsize = self.array.item_bytes
            view.shape = &self.size


cdef dict from_tables(Tables tables):
    cdef OwnedArray owned
    views = {}
    for item in tables:
        owned = OwnedArray.__new__(OwnedArray)
        owned.array = item.second
        owned.size = item.second.bytes // item.second.item_bytes
        views[item.first.decode()] = memoryview(owned)
    return views


@cython.final
@cython.internal
cdef class Borrowed:
    """Tables in Python's memory, which stays in place for as long as this lives."""
    cdef Tables tables
    cdef list views

    def __cinit__(self, dict buffers not None):
        cdef Array array
        cdef Py_buffer* raw
        self.views = [memoryview(buffer) for buffer in buffers.values()]
        for name, view in zip(buffers, self.views):
            raw = PyMemoryView_GET_BUFFER(view)
            if not PyBuffer_IsContiguous(raw, b"C"):
                raise ValueError(f"the table {name!r} is not contiguous")
            array.data = raw.buf
            array.bytes = raw.len
            self.tables[name.encode()] = array
