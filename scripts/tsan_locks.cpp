// Shows Python's per-object locks to ThreadSanitizer, which cannot see into an ordinary Python.
// test-free-threaded links this with --wrap.
#include <Python.h>
#include <sanitizer/tsan_interface.h>

extern "C" {

void __real_PyCriticalSection_Begin(PyCriticalSection* section, PyObject* object);
void __real_PyCriticalSection_End(PyCriticalSection* section);

void __wrap_PyCriticalSection_Begin(PyCriticalSection* section, PyObject* object) {
    __real_PyCriticalSection_Begin(section, object);
    __tsan_acquire(&object->ob_mutex);
}

void __wrap_PyCriticalSection_End(PyCriticalSection* section) {
    if (section->_cs_mutex != nullptr) __tsan_release(section->_cs_mutex);
    __real_PyCriticalSection_End(section);
}
}
