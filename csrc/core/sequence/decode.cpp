#include "core/sequence/decode.hpp"

#include <algorithm>
#include <span>

#include "core/common/chunks.hpp"
#include "core/common/errors.hpp"
#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

template <class Real>
void require_log_scores(const Real* scores, std::size_t count) {
    if (scores == nullptr) return;
    const auto valid = vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        std::size_t found = 0;
        for (const Real score : std::span(scores, count)) {
            found += score < std::numeric_limits<Real>::infinity() ? 1 : 0;
        }
        return found;
    });
    require(valid == count, "log scores must be finite or -inf, but there is a NaN or +inf");
}

// Copies rows to another type or stride.
template <class From, class To>
void copy_rows(const From* from, std::size_t from_stride, To* to, std::size_t to_stride,
               std::size_t rows) {
    const std::size_t shared = std::min(from_stride, to_stride);
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        if (from_stride == to_stride) return void(std::copy_n(from, rows * shared, to));
        for (; rows > 0; --rows, from += from_stride, to += to_stride) {
            for (std::size_t j = 0; j < to_stride; ++j) {
                to[j] = static_cast<To>(j < shared ? from[j] : kImpossible);
            }
        }
    });
}

Chain checked_chain(const ScoredSequences& given) {
    require(given.labels > 0, "there must be at least one label");
    require_log_scores(given.transitions, given.labels * given.labels);
    require_log_scores(given.start, given.labels);
    require_log_scores(given.end, given.labels);
    return {given.labels, given.transitions, given.start, given.end};
}

class Batch {
  public:
    Batch(const ScoredSequences& given, bool needs_odds)
        : chain(checked_chain(given)), given_(given), bounds_(given.lengths.bounds(given.steps)) {
        if (given.symbols == nullptr) return;
        std::uint32_t highest = 0;
        for (const std::uint32_t symbol : std::span(given.symbols, given.steps)) {
            highest = std::max(highest, symbol);
        }
        require(given.steps == 0 || highest < given.rows, "a symbol is outside the alphabet");
        table_.resize(given.rows * chain.stride);
        pad(0, given.rows, table_.data());
        if (needs_odds) odds_ = odds_of(table_, chain.stride);
    }

    // scores[i] = solve(lattice, sequence i's emissions, its first step)
    template <class Solve>
    void solve_each(double* scores, int jobs, Solve solve) const {
        const auto chunks = chunk_bounds(given_.lengths.count, [&](std::size_t i) {
            return (bounds_[i + 1] - bounds_[i]) * chain.stride / 4;
        });
        parallel_for(chunks.size() - 1, jobs, [&](std::size_t chunk) {
            Lattice lattice(chain);
            for (std::size_t i = chunks[chunk]; i < chunks[chunk + 1]; ++i) {
                const std::size_t first = bounds_[i];
                const std::size_t steps = bounds_[i + 1] - first;
                scores[i] = steps > 0 ? solve(lattice, emissions(lattice, first, steps), first) : 0;
            }
        });
    }

    const Chain chain;

  private:
    Emissions emissions(Lattice& lattice, std::size_t first, std::size_t steps) const {
        if (given_.symbols != nullptr)
            return {table_.data(), steps, given_.symbols + first, &odds_};
        if (!given_.single_precision && chain.labels == chain.stride) {
            const double* rows =
                static_cast<const double*>(given_.emissions) + first * chain.labels;
            require_log_scores(rows, steps * chain.labels);
            return {rows, steps};
        }
        return {pad(first, steps, lattice.emission_rows(steps)), steps};
    }

    double* pad(std::size_t first, std::size_t rows, double* padded) const {
        const auto copy = [&](const auto* all) {
            require_log_scores(all + first * chain.labels, rows * chain.labels);
            copy_rows(all + first * chain.labels, chain.labels, padded, chain.stride, rows);
        };
        if (given_.single_precision) {
            copy(static_cast<const float*>(given_.emissions));
        } else {
            copy(static_cast<const double*>(given_.emissions));
        }
        return padded;
    }

    const ScoredSequences& given_;
    std::vector<std::size_t> bounds_;
    AlignedVector<double> table_;
    Odds odds_;
};

template <class Real>
void find_marginals(const ScoredSequences& given, Real* marginals, double* log_z) {
    const Batch batch(given, true);
    const std::size_t labels = batch.chain.labels;
    const std::size_t stride = batch.chain.stride;
    batch.solve_each(log_z, given.jobs,
                     [&](Lattice& lattice, const Emissions& emissions, std::size_t first) {
                         Real* out = marginals != nullptr ? marginals + first * labels : nullptr;
                         if constexpr (std::is_same_v<Real, double>) {
                             if (out != nullptr && labels == stride)
                                 return lattice.forward_backward(emissions, out, nullptr);
                         }
                         double* rows = lattice.marginal_rows(emissions.steps);
                         const double score = lattice.forward_backward(emissions, rows, nullptr);
                         if (out != nullptr) copy_rows(rows, stride, out, labels, emissions.steps);
                         return score;
                     });
}

}  // namespace

std::vector<std::size_t> Lengths::bounds(std::size_t steps) const {
    constexpr const char* kMessage = "lengths must not be negative and must sum to the step count";
    std::vector<std::size_t> found{0};
    for (const std::int64_t length : std::span(values, count)) {
        require(length >= 0 && static_cast<std::size_t>(length) <= steps - found.back(), kMessage);
        found.push_back(found.back() + length);
    }
    require(found.back() == steps, kMessage);
    return found;
}

void viterbi(const ScoredSequences& given, Ties ties, std::int32_t* path, double* scores) {
    Batch(given, false)
        .solve_each(scores, given.jobs,
                    [&](Lattice& lattice, const Emissions& emissions, std::size_t first) {
                        return lattice.viterbi(emissions, path + first, ties);
                    });
}

void best_paths(const ScoredSequences& given, std::size_t count, std::vector<Path>& paths) {
    require(given.lengths.count == 1, "expected one sequence");
    paths = {{{}, 0}};  // the one path of no steps
    double unused = 0;
    Batch(given, false)
        .solve_each(&unused, 1, [&](Lattice& lattice, const Emissions& emissions, std::size_t) {
            paths = lattice.best_paths(emissions, count);
            return 0.0;
        });
}

void forward_backward(const ScoredSequences& given, void* marginals, double* log_z) {
    if (given.single_precision) {
        find_marginals(given, static_cast<float*>(marginals), log_z);
    } else {
        find_marginals(given, static_cast<double*>(marginals), log_z);
    }
}

void expected_counts(const ScoredSequences& given, ExpectedCounts counts, double* log_z) {
    const Batch batch(given, true);
    const std::size_t stride = batch.chain.stride;
    AlignedVector<double> start(stride), pairs(given.labels * stride), emitted(given.rows * stride);
    batch.solve_each(
        log_z, 1, [&](Lattice& lattice, const Emissions& emissions, std::size_t first) {
            double* rows = lattice.marginal_rows(emissions.steps);
            const double score = lattice.forward_backward(emissions, rows, pairs.data());
            vectorized([&]<std::size_t Bytes>() PK_KERNEL {
                using Doubles = Vector<double, Bytes / 8>;
                const auto add = [&](double* sums, const double* row) PK_KERNEL {
                    for (std::size_t j = 0; j < stride; j += Bytes / 8) {
                        store(sums + j, load<Doubles>(sums + j) + load<Doubles>(row + j));
                    }
                };
                add(start.data(), rows);
                for (std::size_t t = 0; t < emissions.steps; ++t) {
                    const std::size_t row =
                        emissions.symbols != nullptr ? emissions.row(t) : first + t;
                    add(&emitted[row * stride], rows + t * stride);
                }
            });
            return score;
        });
    copy_rows(start.data(), stride, counts.start, given.labels, 1);
    copy_rows(pairs.data(), stride, counts.transitions, given.labels, given.labels);
    copy_rows(emitted.data(), stride, counts.emissions, given.labels, given.rows);
}

}  // namespace pk
