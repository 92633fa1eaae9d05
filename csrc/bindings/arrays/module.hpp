// pykernel._arrays binds the kernels that take and return arrays. It links none of the core: it
// calls pykernel._core through the Api table.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <optional>
#include <utility>

#include "core/api.hpp"

namespace pk::bindings {

namespace py = pybind11;

// Converted if its type or layout is another.
template <class T>
using In = py::array_t<T, py::array::c_style | py::array::forcecast |
                              py::detail::npy_api::NPY_ARRAY_ALIGNED_>;

const Api& api();

// Calls one of the Api's functions without the GIL.
template <class Function, class... Arguments>
void call(Function function, Arguments&&... arguments) {
    PyThreadState* state = PyEval_SaveThread();
    const int status = function(std::forward<Arguments>(arguments)...);
    PyEval_RestoreThread(state);
    if (status != 0) throw py::error_already_set();
}

template <class T, class... Sizes>
py::array_t<T> empty(Sizes... sizes) {
    return py::array_t<T>(std::vector{static_cast<py::ssize_t>(sizes)...});
}

template <class... Sizes>
bool has_shape(const py::array& array, Sizes... sizes) {
    py::ssize_t axis = 0;
    return array.ndim() == sizeof...(sizes) && (std::cmp_equal(array.shape(axis++), sizes) && ...);
}

// Holds the arrays of a pykernel._sparse.Csr.
class Csr {
  public:
    explicit Csr(const py::tuple& rows)
        : starts_(rows[0]), columns_(rows[1]), width_(rows[3].cast<std::size_t>()) {
        if (!rows[2].is_none()) values_ = In<float>(rows[2]);
        require(starts_.size() > 0 && (!values_ || values_->size() == columns_.size()),
                "the sparse matrix is broken: its arrays differ in length");
    }

    SparseRows with_optional_values() const {
        return {starts_.data(),
                columns_.data(),
                values_ ? values_->data() : nullptr,
                static_cast<std::size_t>(starts_.size() - 1),
                width_,
                static_cast<std::size_t>(columns_.size())};
    }

    SparseRows view() const {
        require(values_.has_value(), "the sparse matrix has no values");
        return with_optional_values();
    }

  private:
    In<std::int64_t> starts_;
    In<std::int32_t> columns_;
    std::optional<In<float>> values_;
    std::size_t width_;
};

void bind_sequence(py::module_& module);
void bind_neighbors(py::module_& module);
void bind_cluster(py::module_& module);
void bind_classify(py::module_& module);

}  // namespace pk::bindings
