// Tokens as a list of str. Making a string costs more than finding its bounds, so the strings of
// recent short words are reused. The thread must be attached to the interpreter.
#pragma once

#include <Python.h>

#include "core/segment/segmenter.hpp"

namespace pk {

// A new list, or null with an exception set.
PyObject* token_list(PyObject* text, TokenEnds ends);

// The same, each in a pair with its tag. `names` is a tuple of str.
PyObject* tagged_list(PyObject* text, TokenEnds ends, std::span<const std::uint8_t> tags,
                      PyObject* names);
PyObject* span_list(PyObject* text, std::span<const Span> spans);

// Adds a line of the tokens that are not white space, with a space between them.
void append_line(std::vector<std::uint32_t>& codes, Text text, TokenEnds ends);

}  // namespace pk
