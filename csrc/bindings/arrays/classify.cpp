#include "bindings/arrays/module.hpp"
#include "core/classify/votes.hpp"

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

// `calibration` is empty, or has a VoteCalibration's four numbers.
py::array tally(const In<float>& similarities, const In<std::int64_t>& ids,
                const In<std::int32_t>& classes, const In<double>& prior, bool weighted,
                const py::tuple& calibration) {
    require(
        ids.ndim() == 2 && has_shape(similarities, ids.shape(0), ids.shape(1)) && prior.size() > 0,
        "there must be one similarity a neighbour, and some class");
    const auto k = static_cast<std::size_t>(ids.shape(1));
    const auto width = static_cast<std::size_t>(prior.size());
    const Electorate electorate{
        std::span(classes.data(), classes.size()), {prior.data(), width}, weighted};
    const auto number = [&](int i) { return calibration[i].cast<double>(); };
    std::optional<VoteCalibration> calibrated;
    if (!calibration.empty()) calibrated = {number(0), number(1), {number(2), number(3)}};
    auto result = empty<double>(ids.shape(0), width);
    for (std::size_t i = 0; std::cmp_less(i, ids.shape(0)); ++i) {
        const std::span shares(result.mutable_data() + i * width, width);
        const bool voted =
            electorate.tally({similarities.data() + i * k, k}, ids.data() + i * k, shares);
        if (voted && calibrated) calibrated->to_probabilities(shares);
    }
    return result;
}

}  // namespace

void bind_classify(py::module_& module) { module.def("train_svm", train_svm).def("tally", tally); }

}  // namespace pk::bindings
