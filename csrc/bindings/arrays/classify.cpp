#include "bindings/arrays/module.hpp"

namespace pk::bindings {
namespace {

py::array train_svm(const py::tuple& features, const In<std::int32_t>& labels,
                    const In<float>& emphasis, py::array_t<float, py::array::c_style> duals,
                    float cost, float tolerance, int max_epochs, int jobs) {
    const Rows held(features);
    const SparseRows rows = held.view();
    const auto machines = static_cast<std::size_t>(emphasis.shape(1));
    require(has_shape(labels, rows.rows) && has_shape(emphasis, rows.width, machines) &&
                has_shape(duals, rows.rows, machines),
            "labels, emphasis and duals must match the rows, columns and machines");
    const SvmProblem problem{rows, labels.data(), machines,   emphasis.data(),
                             cost, tolerance,     max_epochs, jobs};
    auto weights = empty<float>(rows.width + 1, machines);
    call(api().train_svm, problem, weights.mutable_data(), duals.mutable_data());
    return weights;
}

}  // namespace

void bind_classify(py::module_& module) { module.def("train_svm", train_svm); }

}  // namespace pk::bindings
