#include <algorithm>
#include <utility>

#include "core/sequence/label_rows.hpp"

namespace pk {
namespace {

template <class Rows>
class Viterbi : Rows {
  public:
    using Rows::each, Rows::reduce, Rows::step, Rows::stride;
    using Reals = typename Rows::Reals;
    using Row = typename Rows::Row;

    PK_INLINE Viterbi(const Chain& chain, double* best, Ties ties)
        : Rows(chain.labels, chain.stride), chain_(chain), best_(best), ties_(ties) {}

    // best[t][j] = max_i (best[t-1][i] + transition[i][j]) + emission[t][j]
    PK_INLINE void forward(const Emissions emissions) const {
        const double* transitions = chain_.forward.data();
        const auto emitted = [&](std::size_t t) PK_KERNEL {
            return emissions.table + emissions.row(t) * stride();
        };
        Row last(best_);
        each([&](std::size_t j) PK_KERNEL {
            last.set(j, load<Reals>(&chain_.start[j]) + load<Reals>(emitted(0) + j));
        });
        for (std::size_t t = 1; t < emissions.steps; ++t) {
            poll_at_step(t, stride());
            Row next(best_ + t * stride());
            const double* emission = emitted(t);
            step(
                t,
                [&](std::size_t i, std::size_t j)
                    PK_KERNEL { return load<Reals>(transitions + i * stride() + j) + last[i]; },
                kLarger,
                [&](std::size_t j, Reals arrival)
                    PK_KERNEL { next.set(j, arrival + load<Reals>(emission + j)); });
            last = next;
        }
        each([&](std::size_t j)
                 PK_KERNEL { last.set(j, last.from(j) + load<Reals>(&chain_.end[j])); });
    }

    // Finding the path's own predecessors again is cheaper than recording every label's, but each
    // waits for the one after it. So several stretches are traced at once, each from a guess.
    // Paths soon merge, and only the few steps before they do are traced again.
    PK_INLINE double trace_back(std::size_t steps, std::int32_t* path) const {
        const std::size_t count = std::clamp<std::size_t>(steps / 6, 1, kStretches);
        const std::size_t length = steps / count;
        for (std::size_t end = steps; end >= length; end -= length) {
            const double* row = best_ + (end - 1) * stride();
            path[end - 1] = best_label(
                [&](std::size_t j) PK_KERNEL { return load<Reals>(row + j); }, Ties::kLowest);
        }
        for (std::size_t back = 1; back < length; ++back) {
            for (std::size_t stretch = 0; stretch < count; ++stretch) {
                const std::size_t t = steps - stretch * length - back;
                path[t - 1] = predecessor(t, path[t]);
            }
        }
        std::fill_n(path, steps - count * length, -1);
        for (std::size_t end = steps - length; end > 0; end -= std::min(end, length)) {
            for (std::size_t t = end; t > 0 && t + length > end; --t) {
                const std::int32_t label = predecessor(t, path[t]);
                if (label == std::exchange(path[t - 1], label)) break;
            }
        }
        return best_[(steps - 1) * stride() + path[steps - 1]];
    }

  private:
    static constexpr std::size_t kStretches = 8;

    PK_INLINE std::int32_t predecessor(std::size_t t, std::size_t label) const {
        const double* before = best_ + (t - 1) * stride();
        const double* into = &chain_.backward[label * stride()];
        return best_label([&](std::size_t i)
                              PK_KERNEL { return load<Reals>(before + i) + load<Reals>(into + i); },
                          ties_);
    }

    // Of the labels that reach the maximum, the one of highest rank.
    template <class Scores>
    PK_INLINE std::int32_t best_label(Scores scores, Ties ties) const {
        const double* ranks = &chain_.ranks[ties == Ties::kLowest ? 0 : stride()];
        const Reals peak = reduce(scores, kLarger);
        const auto rank_if_best = [&](std::size_t i) PK_KERNEL {
            return scores(i) == peak ? load<Reals>(ranks + i) : Reals{};
        };
        const auto rank =
            static_cast<std::size_t>(static_cast<std::int32_t>(reduce(rank_if_best, kLarger)[0]));
        // Scores that overflow give NaN, which equals nothing.
        const std::size_t label =
            std::min(ties == Ties::kLowest ? stride() - rank : rank, chain_.labels - 1);
        return static_cast<std::int32_t>(label);
    }

    const Chain& chain_;
    double* best_;
    Ties ties_;
};

}  // namespace

double Lattice::viterbi(const Emissions& emissions, std::int32_t* path, Ties ties) {
    double* best = rows(memory_->scores, emissions.steps);
    best_ = best;
    return with_label_rows(chain_.stride, [&]<class Rows>() PK_KERNEL {
        // Narrow registers shuffle sooner, and a step of four labels waits on little else.
        using Forward = std::conditional_t<Rows::kFixed == 4, LabelRows<2, 4>, Rows>;
        Viterbi<Forward>(chain_, best, ties).forward(emissions);
        return Viterbi<Rows>(chain_, best, ties).trace_back(emissions.steps, path);
    });
}

}  // namespace pk
