#include "core/sequence/crf_parameters.hpp"

#include <algorithm>

#include "core/common/threads.hpp"

namespace pk {
namespace {

// Calls use.operator()<Lanes>(j) on blocks of labels that cover a row, each as wide as fits in
// the registers.
template <std::size_t Lanes = 32, class Use>
PK_INLINE void in_blocks(std::size_t stride, Use use, std::size_t j = 0) {
    for (; j + Lanes <= stride; j += Lanes) use.template operator()<Lanes>(j);
    if constexpr (Lanes > 4) in_blocks<Lanes - 4>(stride, use, j);
}

}  // namespace

CrfParameters::CrfParameters(const CrfProblem& problem)
    : problem(problem),
      labels(problem.labels),
      stride(round_up(labels, 4)),
      observed((labels + 1) * (labels + 1)),
      first_transition(problem.features.width * stride),
      rows_(problem.features) {
    const auto bounds = problem.lengths.bounds(problem.features.rows);
    for (std::size_t i = 1; i < bounds.size(); ++i) {
        if (bounds[i] == bounds[i - 1]) continue;
        sequences.push_back({bounds[i - 1], bounds[i] - bounds[i - 1]});
        count_transitions(sequences.back());
    }
    if (problem.pairs.starts != nullptr) split_features();
}

void CrfParameters::count_transitions(Sequence sequence) {
    std::size_t from = labels;
    for (std::size_t t = 0; t <= sequence.steps; ++t) {
        const std::size_t to = t < sequence.steps ? problem.tags[sequence.first + t] : labels;
        require(t == sequence.steps || to < labels, "a tag is not one of the labels");
        require(problem.transitions[edge(from, to)] != Transition::kForbidden,
                "the tags take a forbidden transition");
        ++observed[edge(from, to)];
        from = to;
    }
}

bool CrfParameters::has_row(std::size_t feature) const {
    return places_.empty() || problem.pairs[feature].size * 6 > stride;
}

void CrfParameters::split_features() {
    const SparseRows& features = problem.features;
    places_.resize(features.width);
    std::size_t used = 0;
    for (const bool rows : {true, false}) {
        for (std::size_t feature = 0; feature < features.width; ++feature) {
            if (has_row(feature) != rows) continue;
            places_[feature] = static_cast<std::uint32_t>(used);
            used += rows ? stride : problem.pairs[feature].size;
        }
    }
    require(features.rows < UINT32_MAX, "there may be at most 4 billion steps");
    require(used < INT32_MAX, "the model would have over 2 billion weights");
    first_transition = used;

    row_starts_ = single_starts_ = {0};
    for (std::size_t step = 0; step < features.rows; ++step) {
        if (step % 1024 == 0) poll_interrupt();
        const SparseRow row = features[step];
        for (std::size_t k = 0; k < row.size; ++k) {
            const std::uint32_t place = places_[row.columns[k]];
            const float value = row.values != nullptr ? row.values[k] : 1;
            if (value == 0) continue;
            if (has_row(row.columns[k])) {
                row_numbers_.push_back(static_cast<std::int32_t>(place / stride));
                if (row.values != nullptr) row_values_.push_back(value);
                continue;
            }
            const SparseRow own = problem.pairs[row.columns[k]];
            for (std::uint32_t i = 0; i < own.size; ++i) {
                singles_.push_back({place + i, static_cast<std::uint32_t>(step),
                                    static_cast<std::uint32_t>(own.columns[i]), value});
            }
        }
        row_starts_.push_back(std::ssize(row_numbers_));
        single_starts_.push_back(std::ssize(singles_));
    }
    rows_.starts = row_starts_.data();
    rows_.columns = row_numbers_.data();
    rows_.values = row_values_.empty() ? nullptr : row_values_.data();
}

template <class Use>
void CrfParameters::for_each_pair(Use use) const {
    for (std::size_t feature = 0; feature < problem.features.width; ++feature) {
        if (places_.empty()) {
            for (std::size_t j = 0; j < labels; ++j) use(feature, feature * stride + j);
            continue;
        }
        const SparseRow own = problem.pairs[feature];
        for (std::size_t i = 0; i < own.size; ++i) {
            use(feature, places_[feature] + (has_row(feature) ? own.columns[i] : i));
        }
    }
}

AlignedVector<float> CrfParameters::by_use(const std::function<float(Uses)>& of) const {
    const SparseRows& features = problem.features;
    std::vector<Uses> uses(features.width);
    for (std::int64_t k = 0; k < features.starts[features.rows]; ++k) {
        const double value = features.values != nullptr ? features.values[k] : 1;
        uses[features.columns[k]].count += value != 0 ? 1 : 0;
        uses[features.columns[k]].squares += value * value;
    }
    AlignedVector<float> result(size());
    for_each_pair([&](std::size_t feature, std::size_t at) { result[at] = of(uses[feature]); });
    for (std::size_t k = 0; k < observed.size(); ++k) {
        if (problem.transitions[k] == Transition::kLearnt)
            result[first_transition + k] = of({observed[k], observed[k]});
    }
    return result;
}

std::vector<double> CrfParameters::transitions(const float* parameters) const {
    std::vector<double> scores(parameters + first_transition, parameters + size());
    for (std::size_t k = 0; k < scores.size(); ++k) {
        if (problem.transitions[k] == Transition::kForbidden) scores[k] = kImpossible;
    }
    return scores;
}

Chain CrfParameters::chain(const float* parameters) const {
    return Chain::with_edges(labels, transitions(parameters).data());
}

void CrfParameters::unpack(const float* parameters, float* weights, double* scores) const {
    for_each_pair([&](std::size_t, std::size_t at) { *weights++ = parameters[at]; });
    std::ranges::copy(transitions(parameters), scores);
}

template <class Real>
void CrfParameters::score(Sequence sequence, const float* parameters, Real* emissions,
                          std::size_t width, const float* next) const {
    vectorized([&, stride = stride]<std::size_t Bytes>() PK_KERNEL {
        in_blocks(stride, [&]<std::size_t Lanes>(std::size_t j) PK_KERNEL {
            constexpr std::size_t kWidth = Lanes % 8 == 0 ? Bytes / 4 : 4;
            using Floats = Vector<float, kWidth>;
            for (std::size_t t = 0; t < sequence.steps; ++t) {
                // The singles' weights arrive while the rows are added.
                for (const Single& single : singles(sequence.first + t, j == 0 ? 1 : 0)) {
                    __builtin_prefetch(parameters + single.parameter);
                    __builtin_prefetch(next + single.parameter, 1, 2);
                }
                const SparseRow row = rows_[sequence.first + t];
                Floats sums[Lanes / kWidth] = {};
                for (std::size_t k = 0; k < row.size; ++k) {
                    const std::size_t at = row.columns[k] * stride + j;
                    __builtin_prefetch(next + at, 1, 2);
                    for (std::size_t r = 0; r < Lanes / kWidth; ++r) {
                        const auto weights = load<Floats>(parameters + at + r * kWidth);
                        sums[r] += row.values != nullptr ? weights * row.values[k] : weights;
                    }
                }
                for (std::size_t r = 0; r < Lanes / kWidth; ++r) {
                    store(emissions + t * width + j + r * kWidth,
                          __builtin_convertvector(sums[r], Vector<Real, kWidth>));
                }
            }
        });
    });
    for (const auto [at, step, label, value] : singles(sequence.first, sequence.steps)) {
        emissions[(step - sequence.first) * width + label] += parameters[at] * value;
    }
    for (std::size_t j = labels; j < width; ++j) {
        for (std::size_t t = 0; t < sequence.steps; ++t) emissions[t * width + j] = kImpossible;
    }
}

template <class Real>
void CrfParameters::spread(Sequence sequence, const Real* amounts, std::size_t width,
                           float* sums) const {
    vectorized([&, stride = stride]<std::size_t Bytes>() PK_KERNEL {
        in_blocks(stride, [&]<std::size_t Lanes>(std::size_t j) PK_KERNEL {
            constexpr std::size_t kWidth = Lanes % 8 == 0 ? Bytes / 4 : 4;
            using Floats = Vector<float, kWidth>;
            for (std::size_t t = 0; t < sequence.steps; ++t) {
                const SparseRow row = rows_[sequence.first + t];
                Floats parts[Lanes / kWidth];
                for (std::size_t r = 0; r < Lanes / kWidth; ++r) {
                    // Adding and taking away a little drops what would be a slow, subnormal float.
                    const auto exact =
                        load<Vector<Real, kWidth>>(amounts + t * width + j + r * kWidth);
                    parts[r] =
                        __builtin_convertvector((exact + Real{1e-12F}) - Real{1e-12F}, Floats);
                }
                for (std::size_t k = 0; k < row.size; ++k) {
                    float* sum = sums + row.columns[k] * stride + j;
                    const float value = row.values != nullptr ? row.values[k] : 1;
                    for (std::size_t r = 0; r < Lanes / kWidth; ++r, sum += kWidth) {
                        store(sum, load<Floats>(sum) + parts[r] * value);
                    }
                }
            }
        });
    });
    for (const auto [at, step, label, value] : singles(sequence.first, sequence.steps)) {
        sums[at] += static_cast<float>(amounts[(step - sequence.first) * width + label]) * value;
    }
}

template void CrfParameters::score(Sequence, const float*, float*, std::size_t, const float*) const;
template void CrfParameters::score(Sequence, const float*, double*, std::size_t,
                                   const float*) const;
template void CrfParameters::spread(Sequence, const float*, std::size_t, float*) const;
template void CrfParameters::spread(Sequence, const double*, std::size_t, float*) const;

}  // namespace pk
