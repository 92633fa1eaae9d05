#include <pybind11/stl.h>

#include "bindings/arrays/module.hpp"

namespace pk::bindings {
namespace {

Lengths lengths_of(const In<std::int64_t>& lengths) {
    return {lengths.data(), static_cast<std::size_t>(lengths.size())};
}

// Holds the arrays of a pykernel.sequence.lattice.Scores.
class Scores {
  public:
    explicit Scores(const py::tuple& given, int jobs = 1)
        : single_(py::isinstance<py::array_t<float>>(given[0])),
          emissions_(single_ ? py::array(In<float>(given[0])) : py::array(In<double>(given[0]))),
          transitions_(given[1]),
          start_(given[2].cast<Edge>()),
          end_(given[3].cast<Edge>()),
          lengths_(given[4]),
          symbols_(given[5].cast<std::optional<In<std::int32_t>>>()) {
        require(emissions_.ndim() == 2, "emissions must have the shape (steps, labels)");
        const auto rows = static_cast<std::size_t>(emissions_.shape(0));
        const auto labels = static_cast<std::size_t>(emissions_.shape(1));
        require(has_shape(transitions_, labels, labels),
                "transitions must have the shape (labels, labels)");
        const auto scores = [&](const Edge& edge) {
            require(!edge || has_shape(*edge, labels), "start and end must have one score a label");
            return edge ? edge->data() : nullptr;
        };
        batch = {.emissions = emissions_.data(),
                 .single_precision = single_,
                 .rows = rows,
                 .labels = labels,
                 .symbols = symbols_ ? symbols_->data() : nullptr,
                 .steps = symbols_ ? static_cast<std::size_t>(symbols_->size()) : rows,
                 .transitions = transitions_.data(),
                 .start = scores(start_),
                 .end = scores(end_),
                 .lengths = lengths_of(lengths_),
                 .jobs = jobs};
    }

    ScoredSequences batch{};

  private:
    using Edge = std::optional<In<double>>;

    bool single_;
    py::array emissions_;
    In<double> transitions_;
    Edge start_, end_;
    In<std::int64_t> lengths_;
    std::optional<In<std::int32_t>> symbols_;
};

py::tuple viterbi(const py::tuple& given, bool highest_wins, int jobs) {
    const Scores held(given, jobs);
    auto path = empty<std::int32_t>(held.batch.steps);
    auto scores = empty<double>(held.batch.lengths.count);
    call(api().viterbi, held.batch, highest_wins ? Ties::kHighest : Ties::kLowest,
         path.mutable_data(), scores.mutable_data());
    return py::make_tuple(path, scores);
}

py::list best_paths(const py::tuple& given, std::size_t count) {
    std::vector<Path> paths;
    call(api().best_paths, Scores(given).batch, count, paths);
    py::list result;
    for (const Path& path : paths) result.append(py::make_tuple(path.labels, path.score));
    return result;
}

py::tuple forward_backward(const py::tuple& given, bool wants_marginals, int jobs) {
    const Scores held(given, jobs);
    const ScoredSequences& batch = held.batch;
    const std::size_t steps = wants_marginals ? batch.steps : 0;
    py::array marginals = batch.single_precision ? py::array(empty<float>(steps, batch.labels))
                                                 : py::array(empty<double>(steps, batch.labels));
    auto log_z = empty<double>(batch.lengths.count);
    call(api().forward_backward, batch, wants_marginals ? marginals.mutable_data() : nullptr,
         log_z.mutable_data());
    return py::make_tuple(marginals, log_z);
}

py::tuple expected_counts(const py::tuple& given) {
    const Scores held(given);
    const ScoredSequences& batch = held.batch;
    auto start = empty<double>(batch.labels);
    auto transitions = empty<double>(batch.labels, batch.labels);
    auto emissions = empty<double>(batch.rows, batch.labels);
    auto log_z = empty<double>(batch.lengths.count);
    const ExpectedCounts counts{start.mutable_data(), transitions.mutable_data(),
                                emissions.mutable_data()};
    call(api().expected_counts, batch, counts, log_z.mutable_data());
    return py::make_tuple(start, transitions, emissions, log_z);
}

Distributions distributions(const In<double>& array) {
    require(array.ndim() > 0 && array.size() > 0, "there must be at least one probability");
    const auto width = static_cast<std::size_t>(array.shape(array.ndim() - 1));
    return {array.data(), array.size() / width, width};
}

double largest_error(const In<double>& probabilities) {
    double error = 0;
    call(api().largest_error, distributions(probabilities), error);
    return error;
}

In<double> reestimate(In<double> counts, const In<double>& old, double extra, bool keep_zeros) {
    require(counts.size() == old.size(), "there must be one count a probability");
    call(api().reestimate, distributions(old), extra, keep_zeros, counts.mutable_data());
    return counts;
}

py::array gaussian_log_densities(const In<double>& points, const In<double>& means,
                                 const In<double>& whiteners, const In<double>& constants) {
    require(points.ndim() == 2, "the points must have the shape (points, dimensions)");
    const auto size = static_cast<std::size_t>(points.shape(1));
    const auto count = static_cast<std::size_t>(constants.size());
    const bool is_full = has_shape(whiteners, count, size, size);
    require(has_shape(means, count, size) && (is_full || has_shape(whiteners, count, size)),
            "the points, the means and the covariances must have the same dimensions");
    auto densities = empty<double>(points.shape(0), count);
    const Gaussians gaussians{count,           size, means.data(), whiteners.data(), is_full,
                              constants.data()};
    call(api().gaussian_log_densities, gaussians, points.data(), points.shape(0),
         densities.mutable_data());
    return densities;
}

bool report(void* callback, const Iteration& at) {
    const py::gil_scoped_acquire gil;
    PyObject* result =
        PyObject_CallFunction(static_cast<PyObject*>(callback), "idddnid", at.number, at.objective,
                              at.weight_norm, at.gradient_norm, at.active, at.trials, at.step);
    Py_XDECREF(result);
    return result == nullptr;
}

// `settings` is a pykernel.sequence.training.Settings.
py::tuple train_crf(const py::tuple& features, const In<std::int32_t>& tags,
                    const In<std::int64_t>& lengths, const std::optional<py::tuple>& pairs,
                    const In<std::uint8_t>& kinds, const py::object& settings, int jobs,
                    const py::object& progress) {
    const Csr held(features);
    const std::optional<Csr> held_pairs(pairs);
    const SparseRows rows = held.with_optional_values();
    require(has_shape(tags, rows.rows), "there must be one tag a step");
    require(kinds.size() > 1 && has_shape(kinds, kinds.shape(0), kinds.shape(0)),
            "transitions must have the shape (labels + 1, labels + 1)");
    const auto labels = static_cast<std::size_t>(kinds.shape(0) - 1);
    const auto number = [&](const char* name) { return settings.attr(name).cast<double>(); };
    const auto count = [&](const char* name) {
        return static_cast<int>(std::clamp<double>(number(name), 0, INT_MAX));
    };
    const CrfProblem problem{
        .features = rows,
        .tags = tags.data(),
        .lengths = lengths_of(lengths),
        .labels = labels,
        .pairs = held_pairs ? held_pairs->with_optional_values() : SparseRows{},
        .transitions = reinterpret_cast<const Transition*>(kinds.data()),
        .perceptron = settings.attr("perceptron").cast<bool>(),
        .c2 = number("c2"),
        .optimizer = {number("c1"), count("max_iterations"), count("period"), number("tolerance"),
                      number("epsilon"), count("memory"), jobs},
        .progress = progress.is_none() ? nullptr : report,
        .context = progress.ptr()};
    auto weights = empty<float>(held_pairs ? problem.pairs.entries : rows.width * labels);
    auto transitions = empty<double>(labels + 1, labels + 1);
    call(api().train_crf, problem, weights.mutable_data(), transitions.mutable_data());
    return py::make_tuple(weights, transitions);
}

}  // namespace

void bind_sequence(py::module_& module) {
    module.def("viterbi", viterbi)
        .def("best_paths", best_paths)
        .def("forward_backward", forward_backward)
        .def("expected_counts", expected_counts)
        .def("largest_error", largest_error)
        .def("reestimate", reestimate)
        .def("gaussian_log_densities", gaussian_log_densities)
        .def("train_crf", train_crf);
}

}  // namespace pk::bindings
