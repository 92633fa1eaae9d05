// Where a CRF's parameters lie in one vector, and which of them each training step uses.
//
// A feature with weights for many labels has a padded row, added as a vector. The others have a
// parameter for each pair. The rows come first, then the single pairs, then the transitions.
#pragma once

#include <span>

#include "core/common/simd.hpp"
#include "core/sequence/crf_trainer.hpp"

namespace pk {

class CrfParameters {
  public:
    struct Sequence {
        std::size_t first, steps;
    };

    explicit CrfParameters(const CrfProblem& problem);

    const CrfProblem& problem;
    const std::size_t labels, stride;
    std::vector<Sequence> sequences;  // without the empty ones
    std::vector<double> observed;     // how often the tags take each transition

    std::size_t size() const { return first_transition + observed.size(); }
    std::size_t edge(std::size_t from, std::size_t to) const { return from * (labels + 1) + to; }
    std::size_t first_transition = 0;

    struct Uses {
        double count, squares;  // of a feature's values
    };
    // For each parameter, `of(its feature's uses)`, or 0 if it is not learnt.
    AlignedVector<float> by_use(const std::function<float(Uses)>& of) const;

    Chain chain(const float* parameters) const;
    void unpack(const float* parameters, float* weights, double* transitions) const;

    // emission[t] = Σ value · weights[feature], in rows padded to `width`. Starts to fetch the same
    // places of `next`.
    template <class Real>
    void score(Sequence sequence, const float* parameters, Real* emissions, std::size_t width,
               const float* next) const;

    // sums[feature] += value · amounts[t]
    template <class Real>
    void spread(Sequence sequence, const Real* amounts, std::size_t width, float* sums) const;

    // use(parameter, value), for each weight that a step has for a label.
    template <class Use>
    void for_each(std::size_t step, std::size_t label, Use use) const {
        const SparseRow row = rows_[step];
        for (std::size_t k = 0; k < row.size; ++k) {
            use(row.columns[k] * stride + label, row.values != nullptr ? row.values[k] : 1.0F);
        }
        for (const Single single : singles(step, 1)) {
            if (single.label == label) use(single.parameter, single.value);
        }
    }

  private:
    struct Single {
        std::uint32_t parameter;
        std::uint32_t step;
        std::uint32_t label;
        float value;
    };

    std::span<const Single> singles(std::size_t step, std::size_t count) const {
        if (singles_.empty()) return {};
        return std::span(singles_).subspan(single_starts_[step],
                                           single_starts_[step + count] - single_starts_[step]);
    }

    void count_transitions(Sequence sequence);
    void split_features();
    bool has_row(std::size_t feature) const;
    // use(feature, parameter), for each pair in order.
    template <class Use>
    void for_each_pair(Use use) const;
    std::vector<double> transitions(const float* parameters) const;

    std::vector<std::uint32_t> places_;  // each feature's first parameter, unless all have rows
    SparseRows rows_;                    // each step's features that have rows, by row number
    std::vector<std::int64_t> row_starts_, single_starts_;
    std::vector<std::int32_t> row_numbers_;
    AlignedVector<float> row_values_;
    std::vector<Single> singles_;
};

}  // namespace pk
