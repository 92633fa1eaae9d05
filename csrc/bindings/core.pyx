# cython: language_level=3, auto_pickle=False, binding=False, freethreading_compatible=True
# cython: embedsignature=True, embedsignature.format=clinic
"""The compiled core, and its boundary with Python's strings. It does not import NumPy."""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo, PyBuffer_IsContiguous, PyBUF_FORMAT, PyBUF_ND
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.unicode cimport PyUnicode_Check, PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from cython.operator cimport dereference as deref
from libc.math cimport tanh
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libcpp cimport bool as cbool
from libcpp.map cimport map as cmap
from libcpp.memory cimport shared_ptr, unique_ptr
from libcpp.optional cimport optional
from libcpp.string cimport string
from libcpp.utility cimport move
from libcpp.vector cimport vector

import os
from types import GeneratorType


cdef extern from "bindings/host.hpp" namespace "pk":
    void translate "pk::raise_current_exception"()
    void watch_for_interrupts()
    bint in_main_interpreter()
    object new_api_capsule()


# Taking the GIL back, as errors and Ctrl-C do, would hang in any other interpreter.
if not in_main_interpreter():
    raise ImportError(
        "pykernel cannot run in a sub-interpreter: import it in the main one. "
        "Under mod_wsgi, set WSGIApplicationGroup %{GLOBAL}"
    )


cdef extern from "core/common/simd.hpp":
    vector[string] c_instruction_sets "pk::instruction_sets"() except +translate
    string c_instruction_set "pk::instruction_set"() except +translate
    void use_instruction_set "pk::use_instruction_set"(string) except +translate


cdef extern from "core/common/scratch.hpp" namespace "pk" nogil:
    cdef cppclass Scratch[T]:
        T& operator*()


def instruction_sets():
    """The instruction sets that this processor runs, slowest first."""
    return [name.decode() for name in c_instruction_sets()]


def instruction_set():
    """The instruction set in use: the fastest, unless PYKERNEL_ISA names another."""
    return c_instruction_set().decode()


cpdef int thread_count(n_jobs) except -1:
    """The threads that `n_jobs` asks for: None is one, -1 every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if not hasattr(n_jobs, "__index__") or n_jobs == 0:
        raise ValueError(f"n_jobs must be a positive integer, or -1 for every core, not {n_jobs!r}")
    if n_jobs > 0:
        return min(n_jobs, 256)
    from pykernel._cores import usable_cores

    return max(min(usable_cores() + 1 + n_jobs, 256), 1)


include "constants.pxi"
include "buffers.pxi"
include "text.pxi"
include "sequence.pxi"
include "segment.pxi"
include "segment_tables.pxi"
include "parts_of_speech.pxi"
include "jieba_types.pxi"
include "jieba.pxi"
include "keywords.pxi"
include "features.pxi"
include "word_vectors.pxi"
include "classify.pxi"
include "lexicon.pxi"
include "sentiment.pxi"

use_instruction_set(os.fsencode(os.environ.get("PYKERNEL_ISA") or instruction_sets()[-1]))
watch_for_interrupts()
api = new_api_capsule()
