// Reading a sequence's features from Python objects, in the forms that CRFsuite takes.
#pragma once

#include <Python.h>

#include "core/sequence/items.hpp"

namespace pk {

// A step is an iterable of names, or a dict whose values are numbers, strings, or more of these:
// {"a": 2, "b": "x", "c": ["y"]} has the features a = 2, b:x = 1 and c:y = 1. A step that is a
// str is refused if `strict`, and otherwise names one feature with each character.
// Replaces what `items` holds. Needs the GIL.
void read_items(PyObject* sequence, bool strict, Items& items);

}  // namespace pk
