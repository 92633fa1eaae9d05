// Ties the core to the interpreter: errors, Ctrl-C, and the table that other extensions call.
#pragma once

#include <Python.h>

namespace pk {

// Sets the Python exception for the C++ exception being handled. Needs the GIL.
void raise_current_exception();

// Lets Ctrl-C stop long calls on the thread that handles signals.
void watch_for_interrupts();

inline bool in_main_interpreter() { return PyInterpreterState_Get() == PyInterpreterState_Main(); }

PyObject* new_api_capsule();

}  // namespace pk
