"""A Cython extension that calls pykernel's kernels without the GIL. See docs/production.md."""

from libc.stdint cimport int32_t, int64_t
from pykernel cimport capi

import numpy as np

capi.pykernel_import()


def decode(const double[:, ::1] emissions, const double[:, ::1] transitions):
    """The best path and the marginals."""
    cdef size_t steps = emissions.shape[0], labels = emissions.shape[1]
    assert transitions.shape[0] == transitions.shape[1] == emissions.shape[1]
    cdef capi.Sequence given = capi.Sequence(
        &emissions[0, 0], &transitions[0, 0], NULL, NULL, steps, labels
    )
    cdef int32_t[::1] path = np.empty(steps, np.int32)
    cdef double[:, ::1] marginals = np.empty((steps, labels))
    cdef double score
    with nogil:
        capi.viterbi(&given, &path[0], &score)
        capi.forward_backward(&given, &marginals[0, 0], &score)
    return path.base, marginals.base


def neighbors(matrix, size_t k):
    """The k nearest rows to each row of a CSR matrix."""
    cdef const int64_t[::1] indptr = matrix.indptr.astype(np.int64)
    cdef const int32_t[::1] indices = matrix.indices.astype(np.int32)
    cdef const float[::1] data = matrix.data.astype(np.float32)
    cdef capi.Matrix rows = capi.Matrix(
        &indptr[0], &indices[0], &data[0], matrix.shape[0], matrix.shape[1]
    )
    cdef float[:, ::1] similarities = np.empty((rows.rows, k), np.float32)
    cdef int64_t[:, ::1] ids = np.empty((rows.rows, k), np.int64)
    cdef capi.Index* index
    with nogil:
        capi.new_index(&rows, &index)
        try:
            capi.search(index, &rows, k, &similarities[0, 0], &ids[0, 0])
        finally:
            capi.free_index(index)
    return ids.base
