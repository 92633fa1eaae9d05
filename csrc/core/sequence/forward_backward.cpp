// Forward-backward on odds, which takes one exponential for each emission and none for a pair.
//
// Any odds that are possible but below kFloor are raised to it, so nothing underflows. That adds
// at most about kFloor / agreement to any probability, where a step's agreement is the dot product
// of its forward and backward rows. If one is below kTrusted, the work is redone in log space.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/sequence/label_rows.hpp"

namespace pk {
namespace {

constexpr double kLogFloor = -230;
constexpr double kFloor = 1e-100;
constexpr double kTrusted = 1e-70;

// ln(2)^k / k!
constexpr auto kSeries = [] {
    std::array<double, 12> terms{1};
    for (std::size_t k = 1; k < terms.size(); ++k)
        terms[k] = terms[k - 1] * std::numbers::ln2 / static_cast<double>(k);
    return terms;
}();

// x = exp(x) for x ≤ 0, floored; 0 for -inf. Good to 13 digits.
//
// exp(x) = 2^n · 2^r, where r = x / ln 2 - n is small enough for the Taylor series. It takes two
// passes, because the processor cannot overlap many chains as long as the whole.
template <std::size_t Lanes>
PK_INLINE void floored_exp(double* values, std::size_t count) {
    using Doubles = Vector<double, Lanes>;
    using Bits = Vector<std::uint64_t, Lanes>;
    constexpr double kRounder = 0x1.8p52 + 1023;  // adding it leaves n's exponent in the low bits
    constexpr std::size_t kTile = 128;
    for (; count > 0; values += kTile, count -= std::min(count, kTile)) {
        Doubles powers[kTile / Lanes];
        const std::size_t vectors = std::min(count, kTile) / Lanes;
        for (std::size_t k = 0; k < vectors; ++k) {
            const auto x = load<Doubles>(values + k * Lanes);
            const Doubles halvings = larger(x, Doubles{} + kLogFloor) * std::numbers::log2e;
            const Doubles rounded = halvings + kRounder;
            const Bits power = load<Bits>(&rounded) << 52;
            powers[k] = x == kImpossible ? Doubles{} : load<Doubles>(&power);
            store(values + k * Lanes, halvings - (rounded - kRounder));
        }
        for (std::size_t k = 0; k < vectors; ++k) {
            const auto r = load<Doubles>(values + k * Lanes);
            const Doubles r2 = r * r;
            const Doubles r4 = r2 * r2;
            const auto four = [&](std::size_t i) PK_KERNEL {
                return (kSeries[i] + r * kSeries[i + 1]) +
                       r2 * (kSeries[i + 2] + r * kSeries[i + 3]);
            };
            store(values + k * Lanes, (four(0) + r4 * (four(4) + r4 * four(8))) * powers[k]);
        }
    }
}

// odds[t] = exp(scores[t] - its peak). Calls found(t, peak).
template <class Rows, class Found>
PK_INLINE void exponentiate(const Rows& rows, const double* scores, std::size_t count, double* odds,
                            Found found) {
    using Doubles = typename Rows::Doubles;
    constexpr std::size_t kTile = 32;  // rows that stay in the cache
    for (std::size_t first = 0; first < count; first += kTile) {
        const std::size_t last = std::min(first + kTile, count);
        for (std::size_t t = first; t < last; ++t) {
            const auto row = [&](std::size_t j) PK_KERNEL {
                return load<Doubles>(scores + t * rows.stride() + j);
            };
            const Doubles peak = larger(rows.reduce(row, kLarger), Doubles{} - 1.7e308);
            rows.each([&](std::size_t j)
                          PK_KERNEL { store(odds + t * rows.stride() + j, row(j) - peak); });
            found(t, peak[0]);
        }
        floored_exp<Rows::kLanes>(odds + first * rows.stride(), (last - first) * rows.stride());
    }
}

template <class Rows>
class ForwardBackward : Rows {
  public:
    using Rows::each, Rows::product, Rows::reduce, Rows::step, Rows::stride;
    using Doubles = typename Rows::Doubles;
    using Row = typename Rows::Row;

    PK_INLINE ForwardBackward(const Chain& chain, const Emissions& emissions,
                              Lattice::Memory& memory, double* marginals, bool wants_pairs)
        : Rows(chain.labels, chain.stride),
          chain_(chain),
          emissions_(emissions),
          steps_(emissions.steps),
          alphas_(marginals),
          betas_(memory.scores.take(steps_ * stride()).data()),
          kept_(wants_pairs ? SIZE_MAX : 1),
          onward_(memory.onward.take((wants_pairs ? steps_ : 2) * stride()).data()),
          scales_(memory.scales.take(wants_pairs ? steps_ : 2).data()) {
        double removed = 0;
        if (emissions.odds != nullptr) {
            odds_ = emissions.odds->values.data();
            for (std::size_t t = 0; t < steps_; ++t)
                removed += emissions.odds->peaks[emissions.row(t)];
        } else {
            double* odds = memory.odds.take(steps_ * stride()).data();
            exponentiate<Rows>(*this, emissions.table, steps_, odds,
                               [&](std::size_t, double peak) PK_KERNEL { removed += peak; });
            odds_ = odds;
        }
        removed_ = removed + chain.start_odds.peaks[0] + chain.end_odds.peaks[0] +
                   static_cast<double>(steps_ - 1) * chain.forward_odds.peaks[0];
    }

    // Returns log Z, or no finite number if the results cannot be trusted.
    PK_INLINE double run(double* pair_counts) const {
        const double log_scale = sweep();
        const double log_z = removed_ + log_scale + std::log(agreement(steps_ - 1)[0]);
        if (!std::isfinite(log_z) || !(combine(pair_counts != nullptr) >= kTrusted)) {
            return kImpossible;
        }
        if (pair_counts != nullptr) add_pairs(pair_counts);
        return log_z;
    }

  private:
    using Bits = Vector<std::uint64_t, Rows::kLanes>;

    PK_INLINE const double* odds(std::size_t t) const {
        return odds_ + emissions_.row(t) * stride();
    }
    PK_INLINE double* onward(std::size_t t) const { return onward_ + (t & kept_) * stride(); }

    static PK_INLINE Doubles floored(Doubles odds) {
        return larger(odds, odds > 0 ? Doubles{} + kFloor : Doubles{});
    }

    // The power of two that brings the row's largest value into [1, 2).
    PK_INLINE Doubles scale_of(const Row& row) const {
        constexpr std::uint64_t kExponent = std::uint64_t{2047} << 52;
        const Doubles peak = reduce([&](std::size_t j) PK_KERNEL { return row.from(j); }, kLarger);
        const Bits inverse = (std::uint64_t{2046} << 52) - (load<Bits>(&peak) & kExponent);
        return load<Doubles>(&inverse);
    }

    // next[j] = Σ_i last[i] · matrix[i][j] · scale · emitted[t][j]. Calls arrived(j, the sum).
    template <class Arrived>
    PK_INLINE Row advance(std::size_t t, const Row& last, const double* matrix, Doubles scale,
                          Row next, Arrived arrived) const {
        const double* emitted = odds(t);
        step(
            t,
            [&](std::size_t i, std::size_t j)
                PK_KERNEL { return load<Doubles>(matrix + i * stride() + j) * last[i]; },
            kSum,
            [&](std::size_t j, Doubles sum) PK_KERNEL {
                next.set(j, floored(sum * (load<Doubles>(emitted + j) * scale)));
                arrived(j, sum);
            });
        return next;
    }

    // alpha[t][j]  = Σ_i alpha[t-1][i] · odds[i][j] · emitted[t][j]
    // beta[t][i]   = Σ_j odds[i][j] · onward[t+1][j]
    // onward[t][i] = beta[t][i] · emitted[t][i]
    // Each step is rescaled. The two directions take turns: of one step, so that each fills the
    // other's waits, or of many if the cache holds only one matrix.
    // Returns the log of what scaling took from alpha.
    PK_INLINE double sweep() const {
        const double* forward = chain_.forward_odds.values.data();
        const double* backward = chain_.backward_odds.values.data();
        Row alpha(alphas_);
        Row ahead(onward(steps_ - 1));
        each([&](std::size_t j) PK_KERNEL {
            const auto start = load<Doubles>(&chain_.start_odds.values[j]);
            const auto end = load<Doubles>(&chain_.end_odds.values[j]);
            alpha.set(j, floored(start * load<Doubles>(odds(0) + j)));
            ahead.set(j, floored(end * load<Doubles>(odds(steps_ - 1) + j)));
            store(betas_ + (steps_ - 1) * stride() + j, end);
        });
        Bits exponents{};
        constexpr std::size_t kTurn = Rows::kFixed != 0 ? 1 : 64;
        for (std::size_t first = 1; first < steps_; first += kTurn) {
            const std::size_t last = kTurn == 1 ? first + 1 : std::min(first + kTurn, steps_);
            for (std::size_t t = first; t < last; ++t) {
                poll_at_step(t, stride());
                const Doubles scale = scale_of(alpha);
                exponents += load<Bits>(&scale) >> 52;
                alpha = advance(t, alpha, forward, scale, Row(alphas_ + t * stride()),
                                [](std::size_t, Doubles) PK_KERNEL {});
            }
            for (std::size_t t = first; t < last; ++t) {
                if constexpr (Rows::kFixed == 0) poll_at_step(t, stride());
                const std::size_t u = steps_ - 1 - t;
                const Doubles scale = scale_of(ahead);
                scales_[u & kept_] = scale[0];
                ahead = advance(u, ahead, backward, scale, Row(onward(u)),
                                [&](std::size_t i, Doubles sum)
                                    PK_KERNEL { store(betas_ + u * stride() + i, sum * scale); });
            }
        }
        const auto halvings = static_cast<std::int64_t>(1023 * (steps_ - 1) - exponents[0]);
        return static_cast<double>(halvings) * std::numbers::ln2;
    }

    PK_INLINE Doubles both(std::size_t k) const {
        return load<Doubles>(alphas_ + k) * load<Doubles>(betas_ + k);
    }

    PK_INLINE Doubles agreement(std::size_t t) const {
        return reduce([&](std::size_t j) PK_KERNEL { return both(t * stride() + j); }, kSum);
    }

    // marginal[t] = alpha[t] · beta[t] / agreement[t], over alpha. Returns the least agreement.
    // For pairs, beta[t] gives way to behind[t] = alpha[t] · scale[t] / agreement[t].
    PK_INLINE double combine(bool wants_pairs) const {
        Doubles least = Doubles{} + 1;
        for (std::size_t t = 0; t < steps_; ++t) {
            const Doubles total = agreement(t);
            const Doubles inverse = 1 / total;
            least = smaller(least, total);
            each([&](std::size_t j) PK_KERNEL {
                const std::size_t k = t * stride() + j;
                const Doubles share = load<Doubles>(alphas_ + k) * inverse;
                store(alphas_ + k, share * load<Doubles>(betas_ + k));
                if (wants_pairs && t + 1 < steps_) store(betas_ + k, share * scales_[t]);
            });
        }
        return least[0];
    }

    // count[i][j] += odds[i][j] · Σ_t behind[t][i] · onward[t+1][j]
    PK_INLINE void add_pairs(double* counts) const {
        constexpr std::size_t kTile = 64;
        for (std::size_t first = 0; first + 1 < steps_; first += kTile) {
            const double* behind = betas_ + first * stride();
            const double* ahead = onward(first + 1);
            for (std::size_t i = 0; i < chain_.labels; ++i) {
                if constexpr (Rows::kFixed == 0) poll_at_step(i, stride());
                const auto pair = [&](std::size_t t, std::size_t j) PK_KERNEL {
                    return load<Doubles>(ahead + t * stride() + j) * behind[t * stride() + i];
                };
                product(std::min(kTile, steps_ - 1 - first), pair, kSum,
                        [&](std::size_t j, Doubles sum) PK_KERNEL {
                            const std::size_t k = i * stride() + j;
                            const auto odds = load<Doubles>(&chain_.forward_odds.values[k]);
                            store(counts + k, load<Doubles>(counts + k) + sum * odds);
                        });
            }
        }
    }

    const Chain& chain_;
    Emissions emissions_;
    std::size_t steps_;
    double* alphas_;
    double* betas_;
    std::size_t kept_;  // a mask on steps: only pairs need more than the last two rows
    double* onward_;
    double* scales_;
    const double* odds_;
    double removed_;  // from the log scores, to make odds of them
};

}  // namespace

Odds::Odds(const AlignedVector<double>& scores, std::size_t stride)
    : values(scores.size()), peaks(scores.size() / stride) {
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        exponentiate(LabelRows<Bytes / 8, 0>(stride, stride), scores.data(), peaks.size(),
                     values.data(),
                     [&](std::size_t row, double peak) PK_KERNEL { peaks[row] = peak; });
    });
}

double Lattice::forward_backward(const Emissions& emissions, double* marginals,
                                 double* pair_counts) {
    const double log_z = with_label_rows(chain_.stride, [&]<class Rows>() PK_KERNEL {
        return ForwardBackward<Rows>(chain_, emissions, *memory_, marginals, pair_counts != nullptr)
            .run(pair_counts);
    });
    return std::isfinite(log_z) ? log_z
                                : log_forward_backward(chain_, emissions, marginals, pair_counts);
}

}  // namespace pk
