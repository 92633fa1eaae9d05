#include "bindings/arrays/module.hpp"

#include "bindings/capsule.hpp"

namespace pk::bindings {
namespace {

const Api* imported_api = nullptr;

template <class T>
std::span<const T> values_of(const In<T>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

void validate(const In<std::int64_t>& indptr, const py::array& indices, std::size_t width) {
    if (py::isinstance<py::array_t<std::int32_t>>(indices)) {
        validate_csr(values_of(indptr), values_of(In<std::int32_t>(indices)), width);
    } else {
        validate_csr(values_of(indptr), values_of(In<std::int64_t>(indices)), width);
    }
}

}  // namespace

const Api& api() { return *imported_api; }

PYBIND11_MODULE(_arrays, module, py::mod_gil_not_used()) {
    const auto* capsule = static_cast<const Capsule*>(PyCapsule_Import(PYKERNEL_CAPSULE, 0));
    if (capsule == nullptr) throw py::error_already_set();
    imported_api = &capsule->own;
    if (imported_api->version != Api::kVersion) {
        throw py::import_error("pykernel's extensions are from different builds: reinstall it");
    }
    module.def("validate", validate);
    bind_sequence(module);
    bind_neighbors(module);
    bind_cluster(module);
    bind_classify(module);
}

}  // namespace pk::bindings
