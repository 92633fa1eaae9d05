#include "core/sequence/lbfgs.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

constexpr std::size_t kMemory = 6;
constexpr std::size_t kPatience = 10;
constexpr int kMaxBacktracks = 30;

// Σ term(i), where a term may also update element i. With millions of weights the time goes to
// memory, so each pass does all that it can.
template <class Term>
double sum_over(std::size_t size, Term term) {
    constexpr std::size_t kBlock = 256;
    return vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        double total = 0;
        for (std::size_t first = 0; first < size; first += kBlock) {
            float terms[kBlock] = {};
            const std::size_t count = std::min(kBlock, size - first);
            for (std::size_t i = 0; i < count; ++i) terms[i] = term(first + i);
            Vector<float, 8> sums{};
            for (std::size_t i = 0; i < kBlock; i += 8) sums += load<Vector<float, 8>>(terms + i);
            total += lane_sum<float, 8>(sums);
        }
        return total;
    });
}

// The last few steps and the changes of gradient over them, which stand in for the Hessian.
class Curvature {
  public:
    explicit Curvature(std::span<const float> step_sizes) : step_sizes_(step_sizes) {}

    void remember(const float* direction, float length, const float* before, const float* after) {
        const std::size_t size = step_sizes_.size();
        Pair pair;
        if (pairs_.size() == kMemory) {
            pair = std::move(pairs_.back());
            pairs_.pop_back();
        }
        pair.step.resize(size);
        pair.change.resize(size);
        float* step = pair.step.data();
        float* change = pair.change.data();
        const float* sizes = step_sizes_.data();
        const double spread = sum_over(size, [=](std::size_t i) PK_KERNEL {
            change[i] = after[i] - before[i];
            return change[i] * change[i] * sizes[i];
        });
        pair.product = sum_over(size, [=](std::size_t i) PK_KERNEL {
            step[i] = length * direction[i];
            return step[i] * change[i];
        });
        if (!(pair.product > 0 && spread > 0)) return;  // rounding noise
        scale_ = static_cast<float>(pair.product / spread);
        pairs_.push_front(std::move(pair));
    }

    // direction = -H⁻¹ · gradient, by the two-loop recursion. Returns direction · gradient.
    //   newest to oldest:  a[k] = step[k] · d / product[k];   d -= a[k] · change[k]
    //   then:              d *= scale · step_sizes
    //   oldest to newest:  d += (a[k] - change[k] · d / product[k]) · step[k]
    // Each update shares its pass with the dot product that follows it.
    double descend(const float* gradient, float* direction) const {
        const std::size_t count = pairs_.size();
        const auto update = [&](auto value, const float* next) {
            return sum_over(step_sizes_.size(), [=](std::size_t i) PK_KERNEL {
                direction[i] = value(i);
                return direction[i] * next[i];
            });
        };
        const auto add = [&](double weight, const float* vector, const float* next) {
            const auto factor = static_cast<float>(weight);
            return update([=](std::size_t i) { return direction[i] + factor * vector[i]; }, next);
        };
        const auto step_of = [&](std::size_t k) {
            return k < count ? pairs_[k].step.data() : direction;
        };
        const auto change_before = [&](std::size_t k) {
            return k > 0 ? pairs_[k - 1].change.data() : gradient;
        };

        double weights[kMemory];
        double dot = update([=](std::size_t i) { return -gradient[i]; }, step_of(0));
        for (std::size_t k = 0; k < count; ++k) {
            weights[k] = dot / pairs_[k].product;
            dot = add(-weights[k], pairs_[k].change.data(), step_of(k + 1));
        }
        dot = update([=, scale = scale_, sizes = step_sizes_.data()](
                         std::size_t i) { return direction[i] * scale * sizes[i]; },
                     change_before(count));
        for (std::size_t k = count; k-- > 0;) {
            dot = add(weights[k] - dot / pairs_[k].product, step_of(k), change_before(k));
        }
        return dot;
    }

  private:
    struct Pair {
        std::vector<float> step, change;
        double product = 0;
    };

    std::span<const float> step_sizes_;
    std::deque<Pair> pairs_;  // newest first
    float scale_ = 1;
};

}  // namespace

std::vector<float> minimize(const Objective& objective, std::span<const float> step_sizes,
                            StoppingRule stop, const Progress& progress) {
    const std::size_t size = step_sizes.size();
    std::vector<float> point(size), gradient(size), direction(size);
    std::vector<float> trial(size), trial_gradient(size);
    std::vector<double> values{objective(point, gradient)};
    Curvature curvature(step_sizes);

    for (int iteration = 1; iteration <= stop.max_iterations; ++iteration) {
        poll_interrupt();
        const double slope = curvature.descend(gradient.data(), direction.data());
        if (!(slope < 0)) break;

        // Halve the step until it gives a fair part of the decrease that the slope promises.
        float length = 1;
        double value = 0;
        for (int backtracks = 0;; ++backtracks, length /= 2) {
            if (backtracks == kMaxBacktracks) return point;  // as low as floats can tell
            for (std::size_t i = 0; i < size; ++i) trial[i] = point[i] + length * direction[i];
            value = objective(trial, trial_gradient);
            if (value <= values.back() + 1e-4 * length * slope) break;
        }
        curvature.remember(direction.data(), length, gradient.data(), trial_gradient.data());
        point.swap(trial);
        gradient.swap(trial_gradient);
        values.push_back(value);
        progress(iteration, value);

        if (values.size() > kPatience &&
            values[values.size() - 1 - kPatience] - value <= stop.tolerance * std::abs(value)) {
            break;
        }
    }
    return point;
}

}  // namespace pk
