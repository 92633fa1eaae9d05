#include "bindings/arrays/module.hpp"

namespace pk::bindings {
namespace {

const Api* imported_api = nullptr;

}  // namespace

const Api& api() { return *imported_api; }

PYBIND11_MODULE(_arrays, module) {
    imported_api = static_cast<const Api*>(PyCapsule_Import(Api::kCapsule, 0));
    if (imported_api == nullptr) throw py::error_already_set();
    if (imported_api->version != Api::kVersion) {
        throw py::import_error("pykernel's extensions are from different builds: reinstall it");
    }
    module.def("validate", [](const py::tuple& rows) { Rows(rows).view().validate(); });
    bind_sequence(module);
    bind_neighbors(module);
    bind_cluster(module);
    bind_classify(module);
}

}  // namespace pk::bindings
