#include <pybind11/stl.h>

#include "bindings/arrays/module.hpp"

namespace pk::bindings {
namespace {

using Edge = std::optional<In<double>>;

Lengths lengths_of(const In<std::int64_t>& lengths) {
    return {lengths.data(), static_cast<std::size_t>(lengths.size())};
}

template <class Real>
ScoredSequences describe(const In<Real>& emissions, const In<double>& transitions,
                         const Edge& start, const Edge& end, const In<std::int64_t>& lengths) {
    require(emissions.ndim() == 2, "emissions must have the shape (steps, labels)");
    const auto steps = static_cast<std::size_t>(emissions.shape(0));
    const auto labels = static_cast<std::size_t>(emissions.shape(1));
    require(has_shape(transitions, labels, labels),
            "transitions must have the shape (labels, labels)");
    const auto scores = [&](const Edge& edge) {
        require(!edge || has_shape(*edge, labels), "start and end must have one score a label");
        return edge ? edge->data() : nullptr;
    };
    return {emissions.data(), std::is_same_v<Real, float>, steps,
            labels,           transitions.data(),          scores(start),
            scores(end),      lengths_of(lengths)};
}

template <class Real>
py::tuple viterbi(const In<Real>& emissions, const In<double>& transitions, const Edge& start,
                  const Edge& end, const In<std::int64_t>& lengths) {
    const ScoredSequences batch = describe(emissions, transitions, start, end, lengths);
    auto path = empty<std::int32_t>(batch.steps);
    auto scores = empty<double>(batch.lengths.count);
    call(api().viterbi, batch, path.mutable_data(), scores.mutable_data());
    return py::make_tuple(path, scores);
}

template <class Real>
py::tuple forward_backward(const In<Real>& emissions, const In<double>& transitions,
                           const Edge& start, const Edge& end, const In<std::int64_t>& lengths) {
    const ScoredSequences batch = describe(emissions, transitions, start, end, lengths);
    auto marginals = empty<Real>(batch.steps, batch.labels);
    auto log_z = empty<double>(batch.lengths.count);
    call(api().forward_backward, batch, marginals.mutable_data(), log_z.mutable_data());
    return py::make_tuple(marginals, log_z);
}

bool report(void* callback, int iteration, double objective) {
    const py::gil_scoped_acquire gil;
    PyObject* result =
        PyObject_CallFunction(static_cast<PyObject*>(callback), "id", iteration, objective);
    Py_XDECREF(result);
    return result == nullptr;
}

py::tuple train_crf(const py::tuple& features, const In<std::int32_t>& tags,
                    const In<std::int64_t>& lengths, const In<bool>& allowed, double c2,
                    int max_iterations, double tolerance, int jobs, const py::object& progress) {
    const Rows held(features);
    const SparseRows rows = held.with_optional_values();
    require(has_shape(tags, rows.rows), "there must be one tag a step");
    require(allowed.size() > 1 && has_shape(allowed, allowed.shape(0), allowed.shape(0)),
            "allowed must have the shape (labels + 1, labels + 1)");
    const auto labels = static_cast<std::size_t>(allowed.shape(0) - 1);
    const CrfProblem problem{rows,
                             tags.data(),
                             lengths_of(lengths),
                             labels,
                             allowed.data(),
                             c2,
                             {max_iterations, tolerance},
                             jobs,
                             progress.is_none() ? nullptr : report,
                             progress.ptr()};
    auto weights = empty<float>(rows.width, labels);
    auto transitions = empty<double>(labels + 1, labels + 1);
    call(api().train_crf, problem, weights.mutable_data(), transitions.mutable_data());
    return py::make_tuple(weights, transitions);
}

}  // namespace

void bind_sequence(py::module_& module) {
    module.def("viterbi", viterbi<double>).def("viterbi", viterbi<float>);
    module.def("forward_backward", forward_backward<double>);
    module.def("forward_backward", forward_backward<float>);
    module.def("train_crf", train_crf);
}

}  // namespace pk::bindings
