#include "bindings/items.hpp"

#include <cmath>

#include "core/common/errors.hpp"

namespace pk {
namespace {

using Owned = std::unique_ptr<PyObject, decltype([](PyObject* object) { Py_DECREF(object); })>;

Owned own(PyObject* object) {
    if (object == nullptr) throw Interrupted();
    return Owned(object);
}

template <class... Arguments>
[[noreturn]] void fail(PyObject* type, const char* format, Arguments... arguments) {
    PyErr_Format(type, format, arguments...);
    throw Interrupted();
}

// While it lives and the thread does not block, no other thread changes the object.
class Locked {
  public:
#ifdef Py_GIL_DISABLED
    explicit Locked(PyObject* object) { PyCriticalSection_Begin(&section_, object); }
    ~Locked() { PyCriticalSection_End(&section_); }
#else
    explicit Locked(PyObject* /*object*/) {}
#endif
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;

#ifdef Py_GIL_DISABLED
  private:
    PyCriticalSection section_{};
#endif
};

// Holds each element while `use` has it, because reading one may run code that changes the rest.
template <class Use>
void for_each(PyObject* iterable, Use use) {
    if (PyList_CheckExact(iterable)) {
        for (Py_ssize_t i = 0; i < PyList_GET_SIZE(iterable); ++i) {
            use(own(PyList_GetItemRef(iterable, i)).get());
        }
        return;
    }
    const Owned iterator = own(PyObject_GetIter(iterable));
    while (PyObject* next = PyIter_Next(iterator.get())) use(own(next).get());
    if (PyErr_Occurred() != nullptr) throw Interrupted();
}

bool is_text(PyObject* object) { return PyUnicode_Check(object) || PyBytes_Check(object); }

class StepReader {
  public:
    explicit StepReader(Items& items) : items_(items), names_(items.names) {}

    void read(PyObject* step, std::string_view prefix = {}, int depth = 0) {
        if (!PyDict_Check(step)) {
            return for_each(step, [&](PyObject* name) {
                begin(prefix, name);
                finish(1);
            });
        }
        const Locked locked(step);
        PyObject* name = nullptr;
        PyObject* value = nullptr;
        for (Py_ssize_t at = 0; PyDict_Next(step, &at, &name, &value) != 0;) {
            begin(prefix, name);
            if (is_text(value)) {
                names_.write(":");
                write(value);
                finish(1);
            } else if (PyBool_Check(value)) {
                finish(value == Py_True ? 1 : 0);
            } else {
                read_value(own(Py_NewRef(value)).get(), depth);
            }
        }
    }

  private:
    static constexpr int kMaxDepth = 100;

    void read_value(PyObject* value, int depth) {
        if (PyDict_Check(value) || PyList_Check(value) || PyTuple_Check(value) ||
            PyAnySet_Check(value)) {
            require(depth < kMaxDepth, "features may be nested at most 100 deep");
            return read(value, names_.take_unfinished() + ":", depth + 1);
        }
        const double number = PyFloat_AsDouble(value);
        if (number == -1 && PyErr_Occurred() != nullptr) {
            if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw Interrupted();
            PyErr_Clear();
            fail(PyExc_TypeError,
                 "the feature '%s' must be a number, a str, a list or a dict, not %s",
                 names_.take_unfinished().c_str(), Py_TYPE(value)->tp_name);
        }
        if (!std::isfinite(number)) {
            fail(PyExc_ValueError, "the feature '%s' is NaN or infinite",
                 names_.take_unfinished().c_str());
        }
        finish(number);
    }

    void begin(std::string_view prefix, PyObject* name) {
        if (!is_text(name))
            fail(PyExc_TypeError, "a feature's name must be a str, not %s", Py_TYPE(name)->tp_name);
        if (!prefix.empty()) names_.write(prefix);
        write(name);
    }

    void finish(double value) {
        names_.finish();
        items_.values.push_back(value);
    }

    // As UTF-8. Asking Python for that would leave a copy in every str.
    void write(PyObject* text) {
        if (PyBytes_Check(text)) {
            return names_.write({PyBytes_AS_STRING(text), static_cast<std::size_t>(Py_SIZE(text))});
        }
#if PY_VERSION_HEX < 0x030C0000
        if (PyUnicode_READY(text) != 0) throw Interrupted();
#endif
        const std::size_t size = PyUnicode_GET_LENGTH(text);
        const void* data = PyUnicode_DATA(text);
        if (PyUnicode_IS_ASCII(text)) return names_.write({static_cast<const char*>(data), size});

        const int kind = PyUnicode_KIND(text);
        char* out = names_.room(4 * size);
        for (std::size_t i = 0; i < size; ++i) {
            const Py_UCS4 code = PyUnicode_READ(kind, data, static_cast<Py_ssize_t>(i));
            const int more =
                (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
            *out++ = static_cast<char>(more == 0 ? code : 0xFF80 >> more | code >> 6 * more);
            for (int k = more - 1; k >= 0; --k)
                *out++ = static_cast<char>(0x80 | (code >> 6 * k & 63));
        }
        names_.advance(out);
    }

    Items& items_;
    NameList& names_;
};

}  // namespace

void read_items(PyObject* sequence, bool strict, Items& items) {
    items.clear();
    StepReader reader(items);
    for_each(sequence, [&](PyObject* step) {
        if (strict && is_text(step)) {
            fail(PyExc_TypeError, "a step must be a list or a dict of features, not the str %.60R",
                 step);
        }
        reader.read(step);
        items.starts.push_back(items.values.size());
    });
}

}  // namespace pk
