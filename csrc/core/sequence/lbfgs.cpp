#include "core/sequence/lbfgs.hpp"

#include <cmath>
#include <deque>
#include <utility>

#include "core/sequence/passes.hpp"

namespace pk {
namespace {

constexpr int kMaxTrials = 30;

// The last few steps and the changes of gradient over them, which stand in for the Hessian.
class Curvature {
  public:
    Curvature(const float* step_sizes, Passes passes, std::size_t memory)
        : step_sizes_(step_sizes), passes_(passes), memory_(memory) {}

    struct Place {
        AlignedVector<float> point, gradient;
    };

    // A weight that did not move, held at 0 by the L1 penalty, says nothing of the curvature.
    void remember(const Place& before, const Place& after) {
        Pair pair;
        if (pairs_.size() == memory_) {
            pair = std::move(pairs_.back());
            pairs_.pop_back();
        }
        pair.step.resize(passes_.size);
        pair.change.resize(passes_.size);
        float* step = pair.step.data();
        float* change = pair.change.data();
        passes_.sum([=, from = before.point.data(), to = after.point.data()](std::size_t i)
                        PK_KERNEL { return step[i] = to[i] - from[i]; });
        pair.product = passes_.sum([=, from = before.gradient.data(),
                                    to = after.gradient.data()](std::size_t i) PK_KERNEL {
            change[i] = (to[i] - from[i]) * (step[i] != 0 ? 1.0F : 0.0F);
            return step[i] * change[i];
        });
        const double spread = passes_.sum([=, sizes = step_sizes_](std::size_t i) PK_KERNEL {
            return change[i] * sizes[i] * change[i];
        });
        if (!(pair.product > 0 && spread > 0)) return;  // rounding noise
        scale_ = static_cast<float>(pair.product / spread);
        pairs_.push_front(std::move(pair));
    }

    bool forget() { return !std::exchange(pairs_, {}).empty(); }

    // direction = -H⁻¹ · slope, by the two-loop recursion.
    //   newest to oldest:  a[k] = step[k] · d / product[k];   d -= a[k] · change[k]
    //   then:              d *= scale · step_sizes
    //   oldest to newest:  d += (a[k] - change[k] · d / product[k]) · step[k]
    // Each update shares its pass with the dot product that follows it.
    void descend(const float* slope, float* direction) const {
        const std::size_t count = pairs_.size();
        const auto update = [&](auto value, const float* next) {
            return passes_.sum([=](std::size_t i) PK_KERNEL {
                direction[i] = value(i);
                return direction[i] * next[i];
            });
        };
        const auto add = [&](double weight, const float* vector, const float* next) {
            const auto factor = static_cast<float>(weight);
            return update([=](std::size_t i) { return direction[i] + factor * vector[i]; }, next);
        };
        const auto step_of = [&](std::size_t k) {
            return k < count ? pairs_[k].step.data() : slope;
        };
        const auto change_before = [&](std::size_t k) {
            return k > 0 ? pairs_[k - 1].change.data() : slope;
        };

        std::vector<double> weights(count);
        double dot = update([=](std::size_t i) { return -slope[i]; }, step_of(0));
        for (std::size_t k = 0; k < count; ++k) {
            weights[k] = dot / pairs_[k].product;
            dot = add(-weights[k], pairs_[k].change.data(), step_of(k + 1));
        }
        const auto scaled = [=, scale = scale_, sizes = step_sizes_](std::size_t i) {
            return direction[i] * scale * sizes[i];
        };
        dot = update(scaled, change_before(count));
        for (std::size_t k = count; k-- > 0;) {
            dot = add(weights[k] - dot / pairs_[k].product, step_of(k), change_before(k));
        }
    }

  private:
    struct Pair {
        AlignedVector<float> step, change;
        double product = 0;
    };

    const float* step_sizes_;
    Passes passes_;
    std::size_t memory_;
    std::deque<Pair> pairs_;  // newest first
    float scale_ = 1;
};

class Descent {
  public:
    Descent(const Objective& objective, std::span<const float> step_sizes,
            const Optimizer& settings)
        : objective_(objective),
          step_sizes_(step_sizes.data()),
          c1_(static_cast<float>(settings.c1)),
          passes_{step_sizes.size(), settings.jobs},
          curvature_(step_sizes_, passes_, settings.memory),
          here_{AlignedVector<float>(passes_.size), AlignedVector<float>(passes_.size)},
          trial_(here_),
          slope_(passes_.size),
          direction_(passes_.size) {
        state.objective = objective(here_.point, here_.gradient);
        survey();
    }

    // False if no step lowers the objective, as far as floats can tell.
    bool step() {
        do {
            curvature_.descend(slope_.data(), direction_.data());
            if (search_line()) {
                curvature_.remember(here_, trial_);
                std::swap(here_, trial_);
                survey();
                ++state.number;
                return true;
            }
        } while (curvature_.forget());
        return false;
    }

    AlignedVector<float> finish() { return std::move(here_.point); }

    Iteration state{};

  private:
    // The slope is the gradient with the L1 penalty's. At 0 that is whatever best cancels it.
    void survey() {
        const float* point = here_.point.data();
        state.gradient_norm = std::sqrt(
            passes_.sum([=, c1 = c1_, gradient = here_.gradient.data(), sizes = step_sizes_,
                         slope = slope_.data()](std::size_t i) PK_KERNEL {
                const float at_zero = smaller(larger(-gradient[i], -c1), c1);
                const float penalty = point[i] == 0 ? at_zero : std::copysign(c1, point[i]);
                slope[i] = (gradient[i] + penalty) * (sizes[i] > 0 ? 1.0F : 0.0F);
                return slope[i] * slope[i];
            }));
        state.weight_norm =
            std::sqrt(passes_.sum([=](std::size_t i) PK_KERNEL { return point[i] * point[i]; }));
        state.active = static_cast<std::size_t>(
            passes_.sum([=](std::size_t i) PK_KERNEL { return point[i] != 0 ? 1.0F : 0.0F; }));
    }

    // With an L1 penalty a weight stops at 0, and leaves 0 only downhill.
    // Returns the change of the objective that the slope promises.
    double move(float length) {
        return passes_.sum([=, free = c1_ == 0 ? 1.0F : 0.0F, point = here_.point.data(),
                            slope = slope_.data(), direction = direction_.data(),
                            moved = trial_.point.data()](std::size_t i) PK_KERNEL {
            const float side = point[i] != 0 ? point[i] : -slope[i];
            const float next = point[i] + length * direction[i];
            moved[i] = next * (next * side > 0 ? 1.0F : free);
            return (moved[i] - point[i]) * slope[i];
        });
    }

    // With no curvature to go by, a whole step overshoots so far that odds underflow, and the
    // objective then takes ten times as long to find.
    double first_step() const {
        constexpr float kLongestMove = 4;  // of any one weight
        float longest = kLongestMove;
        for (const float move : direction_) longest = larger(longest, std::abs(move));
        return kLongestMove / longest;
    }

    // Shortens the step until it gives a fair part of what the slope promises.
    bool search_line() {
        state.step = state.number == 0 ? first_step() : 1;
        for (state.trials = 1; state.trials <= kMaxTrials; ++state.trials) {
            const double promised = move(static_cast<float>(state.step));
            double shrink = 0.5;
            if (promised < 0) {
                double value = objective_(trial_.point, trial_.gradient);
                if (c1_ > 0) {
                    value += c1_ * passes_.sum([point = trial_.point.data()](std::size_t i)
                                                   PK_KERNEL { return std::abs(point[i]); });
                }
                const double change = value - state.objective;
                if (change <= 1e-4 * promised) {
                    state.objective = value;
                    return true;
                }
                if (-promised < 1e-9 * std::abs(state.objective)) return false;
                // The lowest point of the parabola that fits, if that is sensible.
                shrink = larger(promised / (2 * (promised - change)), 0.1);
            }
            state.step *= std::min(shrink, 0.5);
        }
        return false;
    }

    const Objective& objective_;
    const float* step_sizes_;
    float c1_;
    Passes passes_;
    Curvature curvature_;
    Curvature::Place here_, trial_;
    AlignedVector<float> slope_, direction_;
};

}  // namespace

AlignedVector<float> minimize(const Objective& objective, std::span<const float> step_sizes,
                              const Optimizer& settings, const Progress& progress) {
    Descent descent(objective, step_sizes, settings);
    const Iteration& state = descent.state;
    const auto is_flat = [&] {
        return state.gradient_norm <= settings.epsilon * std::max(state.weight_norm, 1.0);
    };
    std::vector<double> values{state.objective};
    while (state.number < settings.max_iterations && !is_flat() && descent.step()) {
        poll_interrupt();
        progress(state);
        values.push_back(state.objective);
        if (settings.period > 0 && state.number >= settings.period) {
            const double gain = values[state.number - settings.period] - state.objective;
            if (gain <= settings.tolerance * std::abs(state.objective)) break;
        }
    }
    return descent.finish();
}

}  // namespace pk
