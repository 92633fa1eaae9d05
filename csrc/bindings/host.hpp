// Ties the core to the interpreter: errors, Ctrl-C, and the table that other extensions call.
#pragma once

#include <Python.h>

namespace pk {

// Sets the Python exception for the C++ exception being handled. Needs the GIL.
void raise_current_exception();

// Lets Ctrl-C stop long calls on the thread that handles signals.
void watch_for_interrupts();

inline bool in_main_interpreter() { return PyInterpreterState_Get() == PyInterpreterState_Main(); }

// Whether it did, and must be enabled again. With no GIL, other threads would see the switch.
inline bool pause_collector() {
#ifdef Py_GIL_DISABLED
    return false;
#else
    return PyGC_Disable() != 0;
#endif
}

PyObject* new_api_capsule();

}  // namespace pk
