// Vector arithmetic on rows that hold one number a label.
#pragma once

#include "core/common/simd.hpp"
#include "core/common/threads.hpp"
#include "core/sequence/lattice.hpp"

namespace pk {

// `Fixed` is the rows' stride if it is known when compiling, else 0.
template <std::size_t Lanes, std::size_t Fixed, class Number = double>
class LabelRows {
  public:
    static constexpr std::size_t kLanes = Lanes;
    static constexpr std::size_t kFixed = Fixed;
    using Real = Number;
    using Reals = Vector<Real, Lanes>;

    // A recurrence's latest row. A short one also stays in registers, because the next step would
    // otherwise spend most of its time waiting to read it back.
    class Row {
      public:
        explicit Row(Real* memory) : memory_(memory) {}

        PK_INLINE void set(std::size_t j, Reals values) {
            store(memory_ + j, values);
            if constexpr (Fixed == 4) registers_[j / Lanes] = values;
        }
        PK_INLINE Reals from(std::size_t j) const {
            return Fixed == 4 ? registers_[j / Lanes] : load<Reals>(memory_ + j);
        }
        PK_INLINE Real operator[](std::size_t i) const {
            return Fixed == 4 ? registers_[i / Lanes][i % Lanes] : memory_[i];
        }

      private:
        Real* memory_;
        Reals registers_[(4 + Lanes - 1) / Lanes] = {};
    };

    LabelRows(std::size_t labels, std::size_t stride) : labels_(labels), stride_(stride) {}

    PK_INLINE std::size_t stride() const { return Fixed != 0 ? Fixed : stride_; }

    // use(j), for the first label of each register.
    template <class Use>
    PK_INLINE void each(Use use) const {
        for (std::size_t j = 0; j < stride(); j += Lanes) use(j);
    }

    // fold(values(0), values(Lanes), ...) over the whole row, in every lane.
    template <class Values, class Fold>
    PK_INLINE Reals reduce(Values values, Fold fold) const {
        Reals all = values(0);
        for (std::size_t j = Lanes; j < stride(); j += Lanes) all = fold(all, values(j));
        if constexpr (Lanes == 2) {
            return fold(all, Reals{all[1], all[0]});
        } else if constexpr (Lanes == 8) {
            all = fold(all, Reals{all[4], all[5], all[6], all[7], all[0], all[1], all[2], all[3]});
            all = fold(all, Reals{all[2], all[3], all[0], all[1], all[6], all[7], all[4], all[5]});
            return fold(all, Reals{all[1], all[0], all[3], all[2], all[5], all[4], all[7], all[6]});
        } else {
            all = fold(all, Reals{all[2], all[3], all[0], all[1]});
            return fold(all, Reals{all[1], all[0], all[3], all[2]});
        }
    }

    // use(j, fold over i below `count` of term(i, j)), for each register's first label j.
    template <class Term, class Fold, class Use>
    PK_INLINE void product(std::size_t count, Term term, Fold fold, Use use) const {
        if constexpr (Fixed != 0) return columns<Fixed / Lanes>(0, count, term, fold, use);
        std::size_t j = 0;
        for (; j + kWidest * Lanes <= stride(); j += kWidest * Lanes) {
            columns<kWidest>(j, count, term, fold, use);
        }
        if constexpr (Fixed == 0) last_columns<kWidest - 1>(j, count, term, fold, use);
    }

    // The same over all labels i, for step t of a recurrence.
    template <class Term, class Fold, class Use>
    PK_INLINE void step(std::size_t t, Term term, Fold fold, Use use) const {
        if constexpr (Fixed == 4) {
            each([&](std::size_t j) PK_KERNEL {
                use(j, fold(fold(term(0, j), term(1, j)), fold(term(2, j), term(3, j))));
            });
        } else if constexpr (Fixed != 0) {
            product(Fixed <= 16 ? Fixed : labels_, term, fold, use);
        } else if (t % 2 == 0) {
            product(labels_, term, fold, use);
        } else {
            // A matrix too large for the cache is read backwards, from the part that is still
            // there.
            const auto reversed = [&](std::size_t i, std::size_t j)
                                      PK_KERNEL { return term(labels_ - 1 - i, j); };
            product(labels_, reversed, fold, use);
        }
    }

  private:
    static constexpr std::size_t kWidest = 8;  // registers of running results

    template <std::size_t Count, class Term, class Fold, class Use>
    PK_INLINE void columns(std::size_t j, std::size_t count, Term term, Fold fold, Use use) const {
        Reals results[Count];
        for (std::size_t r = 0; r < Count; ++r) results[r] = term(0, j + r * Lanes);
#pragma GCC unroll 4
        for (std::size_t i = 1; i < count; ++i) {
#pragma GCC unroll 8
            for (std::size_t r = 0; r < Count; ++r) {
                results[r] = fold(results[r], term(i, j + r * Lanes));
            }
        }
#pragma GCC unroll 8
        for (std::size_t r = 0; r < Count; ++r) use(j + r * Lanes, results[r]);
    }

    template <std::size_t Count, class... Rest>
    PK_INLINE void last_columns(std::size_t j, Rest... rest) const {
        if (j + Count * Lanes == stride()) return columns<Count>(j, rest...);
        if constexpr (Count > 1) last_columns<Count - 1>(j, rest...);
    }

    std::size_t labels_, stride_;
};

// A row is padded to a multiple of this.
template <class Real>
inline constexpr std::size_t kRowPadding = 32 / sizeof(Real);

template <class Real, std::size_t Lanes, std::size_t Fixed, class Use>
PK_INLINE double for_stride(std::size_t stride, Use& use) {
    if constexpr (Fixed > 8 * Lanes) {
        return use.template operator()<LabelRows<Lanes, 0, Real>>();
    } else {
        if (stride == Fixed) return use.template operator()<LabelRows<Lanes, Fixed, Real>>();
        return for_stride<Real, Lanes, Fixed + kRowPadding<Real>>(stride, use);
    }
}

// Runs use.operator()<Rows>(), a PK_KERNEL, with the fastest Rows for this stride and processor.
template <class Real = double, class Use>
double with_label_rows(std::size_t stride, Use use) {
    return vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        return for_stride<Real, Bytes / sizeof(Real), kRowPadding<Real>>(stride, use);
    });
}

inline constexpr auto kLarger = [](auto a, auto b) PK_KERNEL { return larger(a, b); };
inline constexpr auto kSmaller = [](auto a, auto b) PK_KERNEL { return smaller(a, b); };
inline constexpr auto kSum = [](auto a, auto b) PK_KERNEL { return a + b; };

PK_INLINE void poll_at_step(std::size_t t, std::size_t labels) {
    if (t % 512 == 511 || labels > 256) [[unlikely]] {
        poll_interrupt();
    }
}

}  // namespace pk
