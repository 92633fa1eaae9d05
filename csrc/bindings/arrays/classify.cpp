#include "bindings/arrays/module.hpp"
#include "core/classify/votes.hpp"
#include "core/features/document_counts.hpp"

namespace pk::bindings {
namespace {

py::array train_svm(const py::tuple& features, const In<std::int32_t>& labels,
                    const In<float>& row_weights, const In<float>& feature_scale,
                    py::array_t<float, py::array::c_style> duals, float cost, float tolerance,
                    int max_epochs, int jobs) {
    const Csr held(features);
    const SparseRows rows = held.view();
    const auto svms = static_cast<std::size_t>(feature_scale.shape(1));
    require(has_shape(labels, rows.rows) && has_shape(row_weights, rows.rows) &&
                has_shape(feature_scale, rows.width, svms) && has_shape(duals, rows.rows, svms),
            "the arrays must match the rows, columns and svms");
    const SvmProblem problem{rows, labels.data(), row_weights.data(), svms, feature_scale.data(),
                             cost, tolerance,     max_epochs,         jobs};
    auto weights = empty<float>(rows.width + 1, svms);
    call(api().train_svm, problem, weights.mutable_data(), duals.mutable_data());
    return weights;
}

py::array tally(const In<float>& similarities, const In<std::int64_t>& ids,
                const In<std::int32_t>& classes, const In<double>& prior, bool weighted) {
    require(
        ids.ndim() == 2 && has_shape(similarities, ids.shape(0), ids.shape(1)) && prior.size() > 0,
        "there must be one similarity a neighbour, and some class");
    const auto k = static_cast<std::size_t>(ids.shape(1));
    const auto width = static_cast<std::size_t>(prior.size());
    const NeighborVote vote{std::span(classes.data(), classes.size()), weighted};
    auto result = empty<double>(ids.shape(0), width);
    for (std::size_t i = 0; std::cmp_less(i, ids.shape(0)); ++i) {
        const std::span shares(result.mutable_data() + i * width, width);
        const bool voted = vote.tally({similarities.data() + i * k, k}, ids.data() + i * k, shares);
        if (!voted) std::copy_n(prior.data(), width, shares.begin());
    }
    return result;
}

// Counts the rows in `order`, each into its class's row of the table.
template <class Value>
void count_documents(const py::tuple& pattern, const In<Value>& values,
                     const In<std::int32_t>& classes, const In<std::int64_t>& order,
                     py::array_t<std::int32_t, py::array::c_style> table) {
    const Csr held(pattern);
    const SparseRows rows = held.with_optional_values();
    rows.validate();
    const auto n_classes = static_cast<std::size_t>(table.shape(0));
    require(has_shape(values, rows.entries) && has_shape(classes, rows.rows) &&
                has_shape(table, n_classes, rows.width),
            "the arrays must match the rows and columns");
    std::int32_t* counts = table.mutable_data();
    const py::gil_scoped_release unlocked;
    std::vector<double> sums(rows.width);
    for (const std::size_t row : std::span(order.data(), order.size())) {
        require(row < rows.rows && static_cast<std::size_t>(classes.data()[row]) < n_classes,
                "there is no such row or class");
        count_document(rows[row], values.data() + rows.starts[row], sums.data(),
                       counts + classes.data()[row] * rows.width);
    }
}

}  // namespace

void bind_classify(py::module_& module) {
    module.def("train_svm", train_svm).def("tally", tally);
    // An array of any other type becomes doubles, since the first overload that converts is taken.
    module.def("count_documents", count_documents<double>)
        .def("count_documents", count_documents<float>)
        .def("count_documents", count_documents<std::int64_t>);
}

}  // namespace pk::bindings
