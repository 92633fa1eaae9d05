// pykernel's kernels, for other extensions in C, C++ or Cython. Compile with the folder that
// pykernel.get_include() gives; there is nothing to link.
//
// Call pykernel_import() once in each source file, with the GIL. The rest need no GIL. Each
// returns 0, or -1 with a Python exception set. Arrays are contiguous, by rows.
#ifndef PYKERNEL_H
#define PYKERNEL_H

#include <Python.h>
#include <stddef.h>
#include <stdint.h>

// Later versions only add to the end of pykernel_api.
#define PYKERNEL_API_VERSION 1
#define PYKERNEL_CAPSULE "pykernel._core.api"

// Log scores, as pykernel.sequence.viterbi takes them.
typedef struct {
    const double* emissions;    // steps × labels
    const double* transitions;  // labels × labels, [from][to]
    const double* start;        // labels, or NULL
    const double* end;          // labels, or NULL
    size_t steps, labels;
} pykernel_sequence;

// A CSR matrix.
typedef struct {
    const int64_t* indptr;  // rows + 1
    const int32_t* indices;
    const float* data;
    size_t rows, columns;
} pykernel_matrix;

// Immutable; threads may share one.
typedef struct pykernel_index pykernel_index;

typedef struct {
    uint32_t version;
    // Writes a label for each step. A score of -inf means that there is no path.
    int (*viterbi)(const pykernel_sequence*, int32_t* path, double* score);
    // Writes steps × labels marginals.
    int (*forward_backward)(const pykernel_sequence*, double* marginals, double* log_z);
    // Copies the rows.
    int (*new_index)(const pykernel_matrix* rows, pykernel_index** index);
    // Writes k results a query, best first; k is at most the number of rows.
    int (*search)(const pykernel_index*, const pykernel_matrix* queries, size_t k,
                  float* similarities, int64_t* ids);
    void (*free_index)(pykernel_index*);
} pykernel_api;

#ifndef PYKERNEL_CORE

static const pykernel_api* pykernel;

static inline int pykernel_import(void) {
    pykernel = (const pykernel_api*)PyCapsule_Import(PYKERNEL_CAPSULE, 0);
    if (pykernel == NULL) return -1;
    if (pykernel->version >= PYKERNEL_API_VERSION) return 0;
    PyErr_SetString(PyExc_ImportError, "this extension was built for a later pykernel");
    return -1;
}

#endif
#endif
