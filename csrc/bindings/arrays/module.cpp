#include "bindings/arrays/module.hpp"

#include "bindings/capsule.hpp"

namespace pk::bindings {
namespace {

const Api* imported_api = nullptr;

}  // namespace

const Api& api() { return *imported_api; }

PYBIND11_MODULE(_arrays, module) {
    const auto* capsule = static_cast<const Capsule*>(PyCapsule_Import(PYKERNEL_CAPSULE, 0));
    if (capsule == nullptr) throw py::error_already_set();
    imported_api = &capsule->own;
    if (imported_api->version != Api::kVersion) {
        throw py::import_error("pykernel's extensions are from different builds: reinstall it");
    }
    module.def("validate",
               [](const py::tuple& rows) { Rows(rows).with_optional_values().validate(); });
    bind_sequence(module);
    bind_neighbors(module);
    bind_cluster(module);
    bind_classify(module);
}

}  // namespace pk::bindings
