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

template <class Real>
struct Limits;

template <>
struct Limits<double> {
    using Bits = std::uint64_t;
    static constexpr double kFloor = 1e-100, kLogFloor = -230, kTrusted = 1e-70;
};

// Two floors and the least odds of a transition still multiply to more than 0.
template <>
struct Limits<float> {
    using Bits = std::uint32_t;
    static constexpr float kFloor = 1e-14F, kLogFloor = -32.2F, kTrusted = 1e-9F;
    static constexpr double kLeastTransition = 1e-12;
};

template <class Real>
constexpr int kMantissa = std::numeric_limits<Real>::digits - 1;
template <class Real>
constexpr int kBias = std::numeric_limits<Real>::max_exponent - 1;

// ln(2)^k / k!
constexpr auto kSeries = [] {
    std::array<double, 12> terms{1};
    for (std::size_t k = 1; k < terms.size(); ++k)
        terms[k] = terms[k - 1] * std::numbers::ln2 / static_cast<double>(k);
    return terms;
}();

// x = exp(x) for x ≤ 0, floored; 0 for -inf. Good to 13 digits, or to a float's last.
//
// exp(x) = 2^n · 2^r, where r = x / ln 2 - n is small enough for the Taylor series. It takes two
// passes, because the processor cannot overlap many chains as long as the whole.
template <std::size_t Lanes, class Real>
PK_INLINE void floored_exp(Real* values, std::size_t count) {
    using Reals = Vector<Real, Lanes>;
    using Bits = Vector<typename Limits<Real>::Bits, Lanes>;
    // Adding this leaves n's exponent in the low bits.
    constexpr Real kRounder = 1.5 * (std::uint64_t{1} << kMantissa<Real>)+kBias<Real>;
    constexpr std::size_t kTile = 128;
    for (; count > 0; values += kTile, count -= std::min(count, kTile)) {
        Reals powers[kTile / Lanes];
        const std::size_t vectors = std::min(count, kTile) / Lanes;
        for (std::size_t k = 0; k < vectors; ++k) {
            const auto x = load<Reals>(values + k * Lanes);
            const Reals halvings =
                larger(x, Reals{} + Limits<Real>::kLogFloor) * std::numbers::log2e_v<Real>;
            const Reals rounded = halvings + kRounder;
            const Bits power = load<Bits>(&rounded) << kMantissa<Real>;
            powers[k] = x == static_cast<Real>(kImpossible) ? Reals{} : load<Reals>(&power);
            store(values + k * Lanes, halvings - (rounded - kRounder));
        }
        for (std::size_t k = 0; k < vectors; ++k) {
            const auto r = load<Reals>(values + k * Lanes);
            const Reals r2 = r * r;
            const Reals r4 = r2 * r2;
            const auto four = [&](std::size_t i) PK_KERNEL {
                const auto term = [&](std::size_t n)
                                      PK_KERNEL { return static_cast<Real>(kSeries[i + n]); };
                return (term(0) + r * term(1)) + r2 * (term(2) + r * term(3));
            };
            const Reals tail = std::is_same_v<Real, float> ? four(4) : four(4) + r4 * four(8);
            store(values + k * Lanes, (four(0) + r4 * tail) * powers[k]);
        }
    }
}

// odds[t] = exp(scores[t] - its peak). Calls found(t, peak).
template <class Rows, class Real, class Found>
PK_INLINE void exponentiate(const Rows& rows, const Real* scores, std::size_t count, Real* odds,
                            Found found) {
    using Reals = typename Rows::Reals;
    constexpr std::size_t kTile = 32;  // rows that stay in the cache
    for (std::size_t first = 0; first < count; first += kTile) {
        const std::size_t last = std::min(first + kTile, count);
        for (std::size_t t = first; t < last; ++t) {
            const auto row = [&](std::size_t j)
                                 PK_KERNEL { return load<Reals>(scores + t * rows.stride() + j); };
            const Reals peak =
                larger(rows.reduce(row, kLarger), Reals{} + std::numeric_limits<Real>::lowest());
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
    using Reals = typename Rows::Reals;
    using Real = typename Rows::Real;
    using Row = typename Rows::Row;

    template <class AnyChain>
    PK_INLINE ForwardBackward(const AnyChain& chain, const BasicEmissions<Real>& emissions,
                              LatticeMemory<Real>& memory, Real* marginals, bool wants_pairs)
        : Rows(chain.labels, chain.stride),
          labels_(chain.labels),
          forward_(chain.forward_odds.values.data()),
          backward_(chain.backward_odds.values.data()),
          start_(chain.start_odds.values.data()),
          end_(chain.end_odds.values.data()),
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
            Real* odds = memory.odds.take(steps_ * stride()).data();
            exponentiate<Rows>(*this, emissions.table, steps_, odds,
                               [&](std::size_t, double peak) PK_KERNEL { removed += peak; });
            odds_ = odds;
        }
        removed_ = removed + chain.start_odds.peaks[0] + chain.end_odds.peaks[0] +
                   static_cast<double>(steps_ - 1) * chain.forward_odds.peaks[0];
    }

    // Returns log Z, or no finite number if the results cannot be trusted.
    PK_INLINE double run(Real* pair_counts) const {
        const double log_scale = sweep();
        const double log_z = removed_ + log_scale + std::log(double{agreement(steps_ - 1)[0]});
        if (!std::isfinite(log_z) || !(combine(pair_counts != nullptr) >= Limits<Real>::kTrusted)) {
            return kImpossible;
        }
        if (pair_counts != nullptr) add_pairs(pair_counts);
        return log_z;
    }

  private:
    using Word = typename Limits<Real>::Bits;
    using Bits = Vector<Word, Rows::kLanes>;

    PK_INLINE const Real* odds(std::size_t t) const { return odds_ + emissions_.row(t) * stride(); }
    PK_INLINE Real* onward(std::size_t t) const { return onward_ + (t & kept_) * stride(); }

    static PK_INLINE Reals floored(Reals odds) {
        return larger(odds, odds > 0 ? Reals{} + Limits<Real>::kFloor : Reals{});
    }

    // The power of two that brings the row's largest value into [1, 2).
    PK_INLINE Reals scale_of(const Row& row) const {
        constexpr Word kExponent = Word{2 * kBias<Real> + 1} << kMantissa<Real>;
        const Reals peak = reduce([&](std::size_t j) PK_KERNEL { return row.from(j); }, kLarger);
        const Bits inverse =
            (Word{2 * kBias<Real>} << kMantissa<Real>)-(load<Bits>(&peak) & kExponent);
        return load<Reals>(&inverse);
    }

    // next[j] = Σ_i last[i] · matrix[i][j] · scale · emitted[t][j]. Calls arrived(j, the sum).
    template <class Arrived>
    PK_INLINE Row advance(std::size_t t, const Row& last, const Real* matrix, Reals scale, Row next,
                          Arrived arrived) const {
        const Real* emitted = odds(t);
        step(
            t,
            [&](std::size_t i, std::size_t j)
                PK_KERNEL { return load<Reals>(matrix + i * stride() + j) * last[i]; },
            kSum,
            [&](std::size_t j, Reals sum) PK_KERNEL {
                next.set(j, floored(sum * (load<Reals>(emitted + j) * scale)));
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
        Row alpha(alphas_);
        Row ahead(onward(steps_ - 1));
        each([&](std::size_t j) PK_KERNEL {
            const auto start = load<Reals>(start_ + j);
            const auto end = load<Reals>(end_ + j);
            alpha.set(j, floored(start * load<Reals>(odds(0) + j)));
            ahead.set(j, floored(end * load<Reals>(odds(steps_ - 1) + j)));
            store(betas_ + (steps_ - 1) * stride() + j, end);
        });
        Bits exponents{};
        constexpr std::size_t kTurn = Rows::kFixed != 0 ? 1 : 64;
        for (std::size_t first = 1; first < steps_; first += kTurn) {
            const std::size_t last = kTurn == 1 ? first + 1 : std::min(first + kTurn, steps_);
            for (std::size_t t = first; t < last; ++t) {
                poll_at_step(t, stride());
                const Reals scale = scale_of(alpha);
                exponents += load<Bits>(&scale) >> kMantissa<Real>;
                alpha = advance(t, alpha, forward_, scale, Row(alphas_ + t * stride()),
                                [](std::size_t, Reals) PK_KERNEL {});
            }
            for (std::size_t t = first; t < last; ++t) {
                if constexpr (Rows::kFixed == 0) poll_at_step(t, stride());
                const std::size_t u = steps_ - 1 - t;
                const Reals scale = scale_of(ahead);
                scales_[u & kept_] = scale[0];
                ahead = advance(u, ahead, backward_, scale, Row(onward(u)),
                                [&](std::size_t i, Reals sum)
                                    PK_KERNEL { store(betas_ + u * stride() + i, sum * scale); });
            }
        }
        const auto halvings = static_cast<std::int64_t>(kBias<Real> * (steps_ - 1) - exponents[0]);
        return static_cast<double>(halvings) * std::numbers::ln2;
    }

    PK_INLINE Reals both(std::size_t k) const {
        return load<Reals>(alphas_ + k) * load<Reals>(betas_ + k);
    }

    PK_INLINE Reals agreement(std::size_t t) const {
        return reduce([&](std::size_t j) PK_KERNEL { return both(t * stride() + j); }, kSum);
    }

    // marginal[t] = alpha[t] · beta[t] / agreement[t], over alpha. Returns the least agreement.
    // For pairs, beta[t] gives way to behind[t] = alpha[t] · scale[t] / agreement[t].
    PK_INLINE double combine(bool wants_pairs) const {
        Reals least = Reals{} + 1;
        for (std::size_t t = 0; t < steps_; ++t) {
            const Reals total = agreement(t);
            const Reals inverse = 1 / total;
            least = smaller(least, total);
            each([&](std::size_t j) PK_KERNEL {
                const std::size_t k = t * stride() + j;
                const Reals share = load<Reals>(alphas_ + k) * inverse;
                store(alphas_ + k, share * load<Reals>(betas_ + k));
                if (wants_pairs && t + 1 < steps_) store(betas_ + k, share * scales_[t]);
            });
        }
        return least[0];
    }

    // count[i][j] += odds[i][j] · Σ_t behind[t][i] · onward[t+1][j]
    PK_INLINE void add_pairs(Real* counts) const {
        constexpr std::size_t kTile = 64;
        for (std::size_t first = 0; first + 1 < steps_; first += kTile) {
            const Real* behind = betas_ + first * stride();
            const Real* ahead = onward(first + 1);
            for (std::size_t i = 0; i < labels_; ++i) {
                if constexpr (Rows::kFixed == 0) poll_at_step(i, stride());
                const auto pair = [&](std::size_t t, std::size_t j) PK_KERNEL {
                    return load<Reals>(ahead + t * stride() + j) * behind[t * stride() + i];
                };
                product(std::min(kTile, steps_ - 1 - first), pair, kSum,
                        [&](std::size_t j, Reals sum) PK_KERNEL {
                            const std::size_t k = i * stride() + j;
                            const auto odds = load<Reals>(forward_ + k);
                            store(counts + k, load<Reals>(counts + k) + sum * odds);
                        });
            }
        }
    }

    std::size_t labels_;
    const Real *forward_, *backward_, *start_, *end_;  // the chain's odds
    BasicEmissions<Real> emissions_;
    std::size_t steps_;
    Real* alphas_;
    Real* betas_;
    std::size_t kept_;  // a mask on steps: only pairs need more than the last two rows
    Real* onward_;
    Real* scales_;
    const Real* odds_;
    double removed_;  // from the log scores, to make odds of them
};

}  // namespace

Odds odds_of(const AlignedVector<double>& scores, std::size_t stride) {
    Odds odds{AlignedVector<double>(scores.size()), AlignedVector<double>(scores.size() / stride)};
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        exponentiate(LabelRows<Bytes / 8, 0>(stride, stride), scores.data(), odds.peaks.size(),
                     odds.values.data(),
                     [&](std::size_t row, double peak) PK_KERNEL { odds.peaks[row] = peak; });
    });
    return odds;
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

std::optional<FloatChain> FloatChain::of(const Chain& chain) {
    const std::size_t stride = round_up(chain.labels, kRowPadding<float>);
    bool fits = true;
    const auto narrowed = [&](const Odds& odds, std::size_t rows) {
        BasicOdds<float> result{AlignedVector<float>((rows > 1 ? stride : 1) * stride), odds.peaks};
        for (std::size_t i = 0; i < rows; ++i) {
            for (std::size_t j = 0; j < chain.labels; ++j) {
                const double value = odds.values[i * chain.stride + j];
                fits = fits && (value == 0 || value >= Limits<float>::kLeastTransition);
                result.values[i * stride + j] = static_cast<float>(value);
            }
        }
        return result;
    };
    FloatChain result{chain.labels,
                      stride,
                      narrowed(chain.forward_odds, chain.stride),
                      narrowed(chain.backward_odds, chain.stride),
                      narrowed(chain.start_odds, 1),
                      narrowed(chain.end_odds, 1)};
    return fits ? std::optional(std::move(result)) : std::nullopt;
}

double FloatChain::forward_backward(const BasicEmissions<float>& emissions,
                                    LatticeMemory<float>& memory, float* marginals,
                                    float* pair_counts) const {
    if (emissions.steps > kMostSteps) return kImpossible;
    return with_label_rows<float>(stride, [&]<class Rows>() PK_KERNEL {
        return ForwardBackward<Rows>(*this, emissions, memory, marginals, true).run(pair_counts);
    });
}

}  // namespace pk
