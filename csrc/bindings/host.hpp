// Ties the core to the interpreter: errors, Ctrl-C, and the table that other extensions call.
#pragma once

#include <Python.h>

namespace pk {

// Sets the Python exception for the C++ exception being handled. Needs the GIL.
void raise_current_exception();

// Lets Ctrl-C stop long calls on the thread that handles signals.
void watch_for_interrupts();

PyObject* new_api_capsule();

}  // namespace pk
