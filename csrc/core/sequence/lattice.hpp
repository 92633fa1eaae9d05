// Viterbi and forward-backward over one sequence of a linear chain.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/common/scratch.hpp"
#include "core/common/simd.hpp"

namespace pk {

inline constexpr double kImpossible = -std::numeric_limits<double>::infinity();

// The log scores that all sequences share. Rows are padded with impossible labels to `stride`.
struct Chain {
    // `transitions` is labels × labels, [from][to]. A null `start` or `end` is all zeros.
    Chain(std::size_t labels, const double* transitions, const double* start, const double* end);

    std::size_t labels;
    std::size_t stride;
    std::vector<double> forward;   // [from][to]
    std::vector<double> backward;  // [to][from]
    std::vector<double> start;
    std::vector<double> end;

    // exp(forward - peak) and exp(backward - peak), where peak is the largest transition.
    double peak;
    std::vector<double> forward_odds;
    std::vector<double> backward_odds;
};

// Forward-backward in log space: slow, and right whatever the scores' range.
double log_forward_backward(const Chain& chain, std::size_t steps, const double* emissions,
                            double* marginals, double* pair_counts);

// The scaled recursion raises odds below e^kLogFloor to that, so nothing underflows to zero, and
// gives up if a reachable label's share falls under kTrusted, where the floor could begin to show.
inline constexpr double kLogFloor = -230;
inline constexpr double kTrusted = 1e-40;

// exp(x) for x ≤ 0, floored as above; 0 for -inf. Within an ulp or two of std::exp.
template <std::size_t Lanes>
PK_INLINE Vector<double, Lanes> floored_exp(Vector<double, Lanes> x) {
    using Doubles = Vector<double, Lanes>;
    using Bits = Vector<std::uint64_t, Lanes>;
    constexpr double kRounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits

    // exp(x) = 2^n · exp(r), where r = x - n ln 2 is small enough for the Taylor series.
    const Doubles floored = larger(x, Doubles{} + kLogFloor);
    const Doubles rounded = floored * 0x1.71547652b82fep0 + kRounder;
    const Doubles n = rounded - kRounder;
    const Doubles r = floored - n * 0x1.62e42feep-1 - n * 0x1.a39ef35793c76p-33;
    const Doubles r2 = r * r;
    const Doubles r4 = r2 * r2;
    const Doubles low = (1.0 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    const Doubles middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    const Doubles high = (1.0 / 40320 + r * (1.0 / 362880)) +
                         r2 * (1.0 / 3628800 + r * (1.0 / 39916800)) + r4 * (1.0 / 479001600);
    const Doubles series = low + r4 * (middle + r4 * high);
    const Bits scaled = load<Bits>(&series) + (load<Bits>(&rounded) << 52);
    return x == kImpossible ? Doubles{} : load<Doubles>(&scaled);
}

struct LatticeMemory {
    Buffer<double> emissions, scores, arrivals, ratios, pairs;
};

// `Bytes` is the register width. `Fixed` is the label count if known when compiling, else 0.
template <std::size_t Bytes, std::size_t Fixed>
class Lattice {
  public:
    Lattice(const Chain& chain, LatticeMemory& memory) : chain_(chain), memory_(memory) {}

    PK_INLINE std::size_t labels() const { return Fixed != 0 ? Fixed : chain_.labels; }
    PK_INLINE std::size_t stride() const { return Fixed != 0 ? round_up(Fixed, 4) : chain_.stride; }

    // Starts a sequence of at least one step: `fill(t, row)` writes step t's log scores.
    template <class Fill>
    PK_INLINE void set_emissions(std::size_t steps, Fill fill) {
        steps_ = steps;
        emissions_ = memory_.emissions.take(steps * stride()).data();
        scores_ = memory_.scores.take(steps * stride()).data();
        for (std::size_t t = 0; t < steps; ++t) {
            double* row = emissions_ + t * stride();
            fill(t, row);
            for (std::size_t j = labels(); j < stride(); ++j) row[j] = kImpossible;
        }
        for (std::size_t j = 0; j < labels(); ++j) {
            emissions_[j] += chain_.start[j];
            emissions_[(steps - 1) * stride() + j] += chain_.end[j];
        }
    }

    // Includes the start and end scores.
    PK_INLINE const double* emissions(std::size_t t) const { return emissions_ + t * stride(); }
    PK_INLINE const double* marginals(std::size_t t) const { return scores_ + t * stride(); }

    // Writes the best path and returns its score. Ties go to the lowest label, last step first.
    PK_INLINE double viterbi(std::int32_t* path) {
        // best[t][j] = max_i (best[t-1][i] + transition[i][j]) + emission[t][j]
        std::copy_n(emissions_, stride(), scores_);
        for (std::size_t t = 1; t < steps_; ++t) {
            double* best = scores_ + t * stride();
            product(
                best - stride(), chain_.forward.data(),
                [](Doubles row, double score) PK_KERNEL { return row + score; },
                [](Doubles a, Doubles b) PK_KERNEL { return larger(a, b); },
                [&](std::size_t j, Doubles arrival)
                    PK_KERNEL { store(best + j, arrival + load<Doubles>(emissions(t) + j)); });
        }

        // Finding the path's own predecessors again is cheaper than recording every label's.
        const double* last = scores_ + (steps_ - 1) * stride();
        std::size_t label = best_label([&](std::size_t j) PK_KERNEL { return last[j]; });
        const double score = last[label];
        for (std::size_t t = steps_ - 1; t > 0; --t) {
            path[t] = static_cast<std::int32_t>(label);
            const double* before = scores_ + (t - 1) * stride();
            const double* into = &chain_.backward[label * stride()];
            label = best_label([&](std::size_t i) PK_KERNEL { return before[i] + into[i]; });
        }
        path[0] = static_cast<std::int32_t>(label);
        return score;
    }

    // Fills `marginals` and returns log Z. Adds each transition's expected count to
    // `pair_counts` (labels × stride) unless that is null.
    PK_INLINE double forward_backward(double* pair_counts) {
        arrivals_ = memory_.arrivals.take(steps_ * stride()).data();
        const double log_z = forward();
        if (!std::isfinite(log_z)) [[unlikely]] {
            return log_forward_backward(chain_, steps_, emissions_, scores_, pair_counts);
        }
        backward(pair_counts);
        return log_z;
    }

  private:
    static constexpr std::size_t kLanes = Bytes / sizeof(double);
    using Doubles = Vector<double, kLanes>;

    // use(j, plus_i times(matrix[i][j...], vector[i])), for each register of columns j.
    template <class Times, class Plus, class Use>
    PK_INLINE void product(const double* vector, const double* matrix, Times times, Plus plus,
                           Use use) const {
        const auto columns = [&]<std::size_t Registers>(std::size_t j) PK_KERNEL {
            Doubles sums[Registers];
            for (std::size_t r = 0; r < Registers; ++r) {
                sums[r] = times(load<Doubles>(matrix + j + r * kLanes), vector[0]);
            }
            for (std::size_t i = 1; i < labels(); ++i) {
                const double* row = matrix + i * stride() + j;
                for (std::size_t r = 0; r < Registers; ++r) {
                    sums[r] = plus(sums[r], times(load<Doubles>(row + r * kLanes), vector[i]));
                }
            }
            for (std::size_t r = 0; r < Registers; ++r) use(j + r * kLanes, sums[r]);
        };
        std::size_t j = 0;
        for (; j + 4 * kLanes <= stride(); j += 4 * kLanes) columns.template operator()<4>(j);
        for (; j < stride(); j += kLanes) columns.template operator()<1>(j);
    }

    template <class Use>
    PK_INLINE void product(const double* vector, const double* matrix, Use use) const {
        product(
            vector, matrix, [](Doubles row, double weight) PK_KERNEL { return row * weight; },
            [](Doubles a, Doubles b) PK_KERNEL { return a + b; }, use);
    }

    template <class Score>
    PK_INLINE std::size_t best_label(Score score) const {
        std::size_t best = 0;
        double best_score = score(0);
        for (std::size_t j = 1; j < labels(); ++j) {
            best = score(j) > best_score ? j : best;
            best_score = larger(score(j), best_score);
        }
        return best;
    }

    PK_INLINE double row_sum(const double* row) const {
        auto sum = load<Doubles>(row);
        for (std::size_t j = kLanes; j < stride(); j += kLanes) sum += load<Doubles>(row + j);
        return lane_sum<double, kLanes>(sum);
    }

    // scores[t] = exp(emission[t] - its maximum). Returns the sum of the maxima.
    PK_INLINE double exponentiate() {
        double removed = 0;
        for (std::size_t t = 0; t < steps_; ++t) {
            auto peaks = load<Doubles>(emissions(t));
            for (std::size_t j = kLanes; j < stride(); j += kLanes) {
                peaks = larger(peaks, load<Doubles>(emissions(t) + j));
            }
            const double peak = lane_max<double, kLanes>(peaks);
            for (std::size_t j = 0; j < stride(); j += kLanes) {
                const Doubles odds = floored_exp<kLanes>(load<Doubles>(emissions(t) + j) - peak);
                store(scores_ + t * stride() + j, odds);
            }
            removed += peak;
        }
        return removed;
    }

    // Leaves alpha in `scores_`. Returns log Z, or no finite number if scaling cannot be trusted.
    PK_INLINE double forward() {
        double log_z = exponentiate() + static_cast<double>(steps_ - 1) * chain_.peak;
        double total = row_sum(scores_);
        double totals = total;  // a running product, to take few logarithms
        Doubles least = Doubles{} + 1;

        // arrival[t][j] = Σ_i alpha[t-1][i] · odds[i][j]
        // alpha[t][j]   = arrival[t][j] / Σ_i alpha[t-1][i] · exp(emission[t][j])
        for (std::size_t t = 1; t < steps_; ++t) {
            double* alpha = scores_ + t * stride();
            const double scale = 1 / total;
            product(alpha - stride(), chain_.forward_odds.data(),
                    [&](std::size_t j, Doubles arrival) PK_KERNEL {
                        store(arrivals_ + t * stride() + j, arrival);
                        store(alpha + j, arrival * load<Doubles>(alpha + j) * scale);
                        least = smaller(least, arrival > 0 ? arrival * scale : least);
                    });
            total = row_sum(alpha);
            if (!(total >= kTrusted)) return kImpossible;
            totals *= total;
            if (totals < 1e-200 || totals > 1e200) {
                log_z += std::log(totals);
                totals = 1;
            }
        }
        if (-lane_max<double, kLanes>(-least) < kTrusted) return kImpossible;
        for (std::size_t j = 0; j < stride(); ++j) scores_[(steps_ - 1) * stride() + j] /= total;
        return log_z + std::log(totals);
    }

    // Turns alpha into marginals, in place.
    PK_INLINE void backward(double* pair_counts) {
        double* ratio = memory_.ratios.take(stride()).data();
        const auto pairs = memory_.pairs.take(pair_counts != nullptr ? labels() * stride() : 0);
        std::ranges::fill(pairs, 0.0);

        // ratio[j]          = marginal[t][j] / arrival[t][j]
        // P(i at t-1, j at t) = alpha[t-1][i] · odds[i][j] · ratio[j]
        // marginal[t-1][i]  = Σ_j P(i at t-1, j at t)
        for (std::size_t t = steps_ - 1; t > 0; --t) {
            double* alpha = scores_ + (t - 1) * stride();
            for (std::size_t j = 0; j < stride(); j += kLanes) {
                const auto arrival = load<Doubles>(arrivals_ + t * stride() + j);
                const Doubles inverse = 1 / larger(arrival, Doubles{} + 1e-300);
                const Doubles share = load<Doubles>(marginals(t) + j) * inverse;
                store(ratio + j, share);
                for (std::size_t i = 0; i < (pairs.empty() ? 0 : labels()); ++i) {
                    double* pair = &pairs[i * stride() + j];
                    store(pair, load<Doubles>(pair) + share * alpha[i]);
                }
            }
            product(ratio, chain_.backward_odds.data(), [&](std::size_t i, Doubles sum) PK_KERNEL {
                store(alpha + i, load<Doubles>(alpha + i) * sum);
            });
        }
        for (std::size_t k = 0; k < pairs.size(); ++k) {
            pair_counts[k] += pairs[k] * chain_.forward_odds[k];
        }
    }

    const Chain& chain_;
    LatticeMemory& memory_;
    std::size_t steps_ = 0;
    double* emissions_ = nullptr;
    double* scores_ = nullptr;
    double* arrivals_ = nullptr;
};

// Calls `use(lattice)`, a PK_KERNEL, with the fastest lattice for this chain and processor.
template <class Use>
void with_lattice(const Chain& chain, Use use) {
    const Scratch<LatticeMemory> memory;
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        if (chain.labels == 4) {
            use(Lattice<Bytes, 4>(chain, *memory));
        } else {
            use(Lattice<Bytes, 0>(chain, *memory));
        }
    });
}

}  // namespace pk
