// Dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan 2008), with one SVM in
// each vector lane: a row is read once an epoch, however many classes there are.
#include "core/classify/svm.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/common/shuffler.hpp"
#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

// Trains the SVMs [first, first + Lanes).
template <std::size_t Lanes>
class MachineGroup {
  public:
    MachineGroup(const SvmProblem& problem, std::size_t first, float* duals)
        : problem_(problem),
          first_(first),
          count_(std::min(Lanes, problem.svms - first)),
          duals_(duals),
          features_(problem.rows.width) {
        for (std::size_t f = 0; f < features_.size(); ++f) {
            std::copy_n(problem.feature_scale + at(f), count_, features_[f].feature_scale);
        }
    }

    PK_INLINE void train() {
        for (std::size_t row = 0; row < problem_.rows.rows; ++row) {
            if (problem_.labels[row] >= 0) examples_.push_back(start_example(row));
        }
        Shuffler shuffler;
        const float limit = problem_.tolerance * problem_.tolerance;
        for (int epoch = 0; epoch < problem_.max_epochs; ++epoch) {
            shuffler.shuffle(examples_);
            Floats squares{};
            Floats supports{};
            for (std::size_t i = 0; i < examples_.size(); ++i) {
                if (i % 256 == 0) poll_interrupt();
                const Floats gradient = step(examples_[i]);
                squares += gradient * gradient;
                supports += gradient != 0 ? Floats{} + 1 : Floats{};
            }
            if (lane_max<float, Lanes>(squares - supports * limit) <= 0) break;
        }
    }

    void write(float* weights) const {
        for (std::size_t f = 0; f < features_.size(); ++f) {
            std::copy_n(features_[f].weights, count_, weights + at(f));
        }
        std::copy_n(bias_, count_, weights + at(features_.size()));
        for (const Example& example : examples_) {
            std::copy_n(example.duals, count_, duals_ + at(example.row));
        }
    }

  private:
    using Floats = Vector<float, Lanes>;

    // Side by side, so that reading the weights brings in what updating them needs.
    struct alignas(2 * sizeof(float) * Lanes) Feature {
        float weights[Lanes];
        float feature_scale[Lanes];
    };
    struct Example {
        std::size_t row;
        float ridge;         // 1 / 2C
        float signs[Lanes];  // 0 in unused lanes
        float duals[Lanes];
        float curvatures[Lanes];
    };

    std::size_t at(std::size_t row) const { return row * problem_.svms + first_; }

    PK_INLINE Example start_example(std::size_t index) {
        Example example{index, 0.5F / (problem_.cost * problem_.row_weights[index]), {}, {}, {}};
        for (std::size_t lane = 0; lane < count_; ++lane) {
            const bool positive = static_cast<std::size_t>(problem_.labels[index]) == first_ + lane;
            example.signs[lane] = positive ? 1 : -1;
            example.duals[lane] = duals_[at(index) + lane];
        }
        const SparseRow row = problem_.rows[index];
        Floats curvature = Floats{} + (kBiasEmphasis + example.ridge);
        for (std::size_t k = 0; k < row.size; ++k) {
            const float value = row.values[k];
            curvature += load<Floats>(features_[row.columns[k]].feature_scale) * (value * value);
        }
        store(example.curvatures, curvature);
        add(row, load<Floats>(example.duals) * load<Floats>(example.signs));
        return example;
    }

    // gradient = sign · (weights · row) - 1 + dual / 2C
    // dual     = max(0, dual - gradient / curvature)
    // weights += the change of dual · sign · feature_scale · row
    // Returns the projected gradient.
    PK_INLINE Floats step(Example& example) {
        const SparseRow row = problem_.rows[example.row];
        const auto signs = load<Floats>(example.signs);
        const auto duals = load<Floats>(example.duals);
        const Floats gradient = signs * (score(row) - signs) + duals * example.ridge;
        const Floats updated =
            larger(duals - gradient / load<Floats>(example.curvatures), Floats{});
        store(example.duals, updated);
        add(row, (updated - duals) * signs);
        return updated != duals ? gradient : Floats{};
    }

    PK_INLINE Floats score(SparseRow row) const {
        const auto term = [&](std::size_t k) PK_KERNEL {
            return load<Floats>(features_[row.columns[k]].weights) * row.values[k];
        };
        auto even = load<Floats>(bias_);
        Floats odd{};
        for (std::size_t k = 1; k < row.size; k += 2) {
            even += term(k - 1);
            odd += term(k);
        }
        return row.size % 2 == 0 ? even + odd : even + odd + term(row.size - 1);
    }

    PK_INLINE void add(SparseRow row, Floats amounts) {
        if (lane_max<float, Lanes>(larger(amounts, -amounts)) == 0) return;
        for (std::size_t k = 0; k < row.size; ++k) {
            Feature& feature = features_[row.columns[k]];
            const Floats change = load<Floats>(feature.feature_scale) * amounts * row.values[k];
            store(feature.weights, load<Floats>(feature.weights) + change);
        }
        store(bias_, load<Floats>(bias_) + amounts * kBiasEmphasis);
    }

    // The bias is a constant feature. A small one converges sooner.
    static constexpr float kBiasEmphasis = 0.1F;

    const SvmProblem& problem_;
    std::size_t first_;
    std::size_t count_;
    float* duals_;
    std::vector<Feature> features_;
    std::vector<Example> examples_;
    float bias_[Lanes] = {};
};

template <std::size_t Lanes>
void train_groups(const SvmProblem& problem, float* weights, float* duals) {
    parallel_for((problem.svms + Lanes - 1) / Lanes, problem.jobs, [&](std::size_t index) {
        MachineGroup<Lanes> group(problem, index * Lanes, duals);
        vectorized([&]<std::size_t Bytes>() PK_KERNEL { group.train(); });
        group.write(weights);
    });
}

}  // namespace

void train_svm(const SvmProblem& problem, float* weights, float* duals) {
    require(problem.cost > 0 && std::isfinite(problem.cost), "C must be positive and finite");
    problem.rows.validate();
    if (problem.svms <= 2) {
        train_groups<2>(problem, weights, duals);
    } else {
        train_groups<8>(problem, weights, duals);
    }
}

}  // namespace pk
