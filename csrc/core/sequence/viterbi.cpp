#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/sequence/label_rows.hpp"

namespace pk {
namespace {

template <class Rows>
class Viterbi : Rows {
  public:
    using Rows::each, Rows::product, Rows::reduce, Rows::step, Rows::stride;
    using Reals = typename Rows::Reals;
    using Row = typename Rows::Row;

    PK_INLINE Viterbi(const Chain& chain, double* best, Ties ties)
        : Rows(chain.labels, chain.stride), chain_(chain), best_(best), ties_(ties) {}

    // best[t][j] = max_i (best[t-1][i] + transition[i][j]) + emission[t][j]
    PK_INLINE void forward(const Emissions emissions, std::uint32_t* contenders) const {
        const double* transitions = chain_.forward.data();
        Pruning pruning{contenders};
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
            if (Rows::kFixed == 0 && t >= pruning.resumes) {
                pruned_step(t, emission, pruning);
                last = next;
                continue;
            }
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

    struct Pruning {
        std::uint32_t* contenders;  // room for every label
        double gap = 2;             // how far the floor has lately lain below the best bound
        std::size_t resumes = 0;    // the step at which to try again, if it did not pay
    };

    // With many labels, few can be anyone's predecessor. Label i gives no label more than
    //
    //     bound[i] = best[t-1][i] + its largest transition,
    //
    // so it is passed over if all have that much already. The labels near the best bound are read
    // first, and the least of what they give is the floor that the others must beat.
    PK_INLINE void pruned_step(std::size_t t, const double* emission, Pruning& pruning) const {
        const double* last = best_ + (t - 1) * stride();
        double* next = best_ + t * stride();
        const double* peaks = chain_.forward_peaks.data();
        const auto bounds = [&](std::size_t i) PK_KERNEL {
            return load<Reals>(last + i) + load<Reals>(peaks + i);
        };
        const auto read_between = [&](double low, double high) PK_KERNEL {
            const auto chosen = [&](std::size_t i)
                                    PK_KERNEL { return (bounds(i) > low) & (bounds(i) <= high); };
            const std::size_t count = list_labels(chosen, pruning.contenders);
            if (count > 0) offer({pruning.contenders, count}, last, next);
            return count;
        };

        each([&](std::size_t j) PK_KERNEL { store(next + j, Reals{} + kImpossible); });
        const double top = reduce(bounds, kLarger)[0];
        const double guess = top - pruning.gap;
        std::size_t read = read_between(guess, INFINITY);
        const auto if_reachable = [&](std::size_t j) PK_KERNEL {
            return larger(load<Reals>(next + j), load<Reals>(&chain_.unreachable[j]));
        };
        const double floor = reduce(if_reachable, kSmaller)[0];
        if (floor < guess) read += read_between(floor, guess);
        each([&](std::size_t j)
                 PK_KERNEL { store(next + j, load<Reals>(next + j) + load<Reals>(emission + j)); });

        if (std::isfinite(top - floor)) pruning.gap += (top - floor - pruning.gap) / 8;
        constexpr std::size_t kOverhead = 20;  // choosing costs as much as reading so many labels
        if (read + kOverhead > chain_.labels) pruning.resumes = t + 8;
    }

    // Lists the labels whose lanes are all ones in `chosen`, by way of a bit for each.
    template <class Chosen>
    PK_INLINE std::size_t list_labels(Chosen chosen, std::uint32_t* labels) const {
        using Words = Vector<std::uint64_t, Rows::kLanes>;
        constexpr std::uint64_t kFirstBits[] = {1, 2, 4, 8};
        std::size_t count = 0;
        for (std::size_t first = 0; first < stride(); first += 64) {
            Words found{};
            auto bits = load<Words>(kFirstBits);
            for (std::size_t i = first; i < std::min(first + 64, stride()); i += Rows::kLanes) {
                found |= bits & __builtin_convertvector(chosen(i), Words);
                bits <<= Rows::kLanes;
            }
            for (auto rest = lane_sum<std::uint64_t, Rows::kLanes>(found); rest != 0;
                 rest &= rest - 1)
                labels[count++] = first + std::countr_zero(rest);
        }
        return count;
    }

    // next[j] = max(next[j], last[i] + transition[i][j]), over these labels i.
    PK_INLINE void offer(std::span<const std::uint32_t> labels, const double* last,
                         double* next) const {
        const double* transitions = chain_.forward.data();
        product(
            labels.size(),
            [&](std::size_t k, std::size_t j) PK_KERNEL {
                return load<Reals>(transitions + labels[k] * stride() + j) + last[labels[k]];
            },
            kLarger,
            [&](std::size_t j, Reals arrival)
                PK_KERNEL { store(next + j, larger(arrival, load<Reals>(next + j))); });
    }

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
    std::uint32_t* contenders = memory_->labels.take(chain_.stride).data();
    return with_label_rows(chain_.stride, [&]<class Rows>() PK_KERNEL {
        // Narrow registers shuffle sooner, and a step of four labels waits on little else.
        using Forward = std::conditional_t<Rows::kFixed == 4, LabelRows<2, 4>, Rows>;
        Viterbi<Forward>(chain_, best, ties).forward(emissions, contenders);
        return Viterbi<Rows>(chain_, best, ties).trace_back(emissions.steps, path);
    });
}

}  // namespace pk
