# `from pykernel.capi cimport ...` in Cython. include/pykernel.h describes each name.

from libc.stdint cimport int32_t, int64_t


cdef extern from "pykernel.h":
    int pykernel_import() except -1


cdef extern from "pykernel.h" nogil:
    ctypedef struct Sequence "pykernel_sequence":
        const double* emissions
        const double* transitions
        const double* start
        const double* end
        size_t steps
        size_t labels

    ctypedef struct Matrix "pykernel_matrix":
        const int64_t* indptr
        const int32_t* indices
        const float* data
        size_t rows
        size_t columns

    ctypedef struct Index "pykernel_index":
        pass

    int viterbi "pykernel->viterbi"(const Sequence*, int32_t* path, double* score) except -1
    int forward_backward "pykernel->forward_backward"(
        const Sequence*, double* marginals, double* log_z
    ) except -1
    int new_index "pykernel->new_index"(const Matrix* rows, Index** index) except -1
    int search "pykernel->search"(
        const Index*, const Matrix* queries, size_t k, float* similarities, int64_t* ids
    ) except -1
    void free_index "pykernel->free_index"(Index*)
