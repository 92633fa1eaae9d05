#include "core/sequence/decode.hpp"

#include <span>
#include <string>

#include "core/common/errors.hpp"
#include "core/common/threads.hpp"
#include "core/sequence/lattice.hpp"

namespace pk {
namespace {

template <class Real>
PK_INLINE void require_log_scores(const Real* scores, std::size_t count) {
    if (scores == nullptr) return;
    std::size_t valid = 0;
    for (const Real score : std::span(scores, count)) {
        valid += static_cast<std::size_t>(score < std::numeric_limits<Real>::infinity());
    }
    require(valid == count, "log scores must be finite or -inf, but there is a NaN or +inf");
}

[[noreturn, gnu::noinline]] void reject(std::size_t sequence, double score) {
    throw std::invalid_argument("sequence " + std::to_string(sequence) +
                                (score == kImpossible ? " has no path: every one scores -inf"
                                                      : " has scores so large that they overflow"));
}

// scores[i] = solve(lattice, first step, steps), with the lattice set to sequence i.
template <class Real, class Solve>
void solve_each(const ScoredSequences& batch, double* scores, Solve solve) {
    require(batch.labels > 0, "there must be at least one label");
    batch.lengths.validate(batch.steps);
    require_log_scores(batch.transitions, batch.labels * batch.labels);
    require_log_scores(batch.start, batch.labels);
    require_log_scores(batch.end, batch.labels);
    const Chain chain(batch.labels, batch.transitions, batch.start, batch.end);

    with_lattice(chain, [&](auto lattice) PK_KERNEL {
        std::size_t first = 0;
        for (std::size_t sequence = 0; sequence < batch.lengths.count; ++sequence) {
            if (sequence % 64 == 63) poll_interrupt();
            const auto steps = static_cast<std::size_t>(batch.lengths.values[sequence]);
            scores[sequence] = 0;
            if (steps == 0) continue;
            const Real* given = static_cast<const Real*>(batch.emissions) + first * batch.labels;
            require_log_scores(given, steps * batch.labels);
            lattice.set_emissions(steps, [&](std::size_t t, double* row) PK_KERNEL {
                const std::size_t labels = lattice.labels();
                for (std::size_t j = 0; j < labels; ++j) row[j] = given[t * labels + j];
            });
            scores[sequence] = solve(lattice, first, steps);
            if (!std::isfinite(scores[sequence])) reject(sequence, scores[sequence]);
            first += steps;
        }
    });
}

template <class Real>
void find_paths(const ScoredSequences& batch, std::int32_t* path, double* scores) {
    solve_each<Real>(batch, scores, [&](auto& lattice, std::size_t first, std::size_t) PK_KERNEL {
        return lattice.viterbi(path + first);
    });
}

template <class Real>
void find_marginals(const ScoredSequences& batch, Real* marginals, double* log_z) {
    const auto solve = [&](auto& lattice, std::size_t first, std::size_t steps) PK_KERNEL {
        const double score = lattice.forward_backward(nullptr);
        Real* out = marginals + first * lattice.labels();
        for (std::size_t t = 0; t < steps; ++t) {
            const double* row = lattice.marginals(t);
            for (std::size_t j = 0; j < lattice.labels(); ++j) *out++ = static_cast<Real>(row[j]);
        }
        return score;
    };
    solve_each<Real>(batch, log_z, solve);
}

}  // namespace

void Lengths::validate(std::size_t steps) const {
    constexpr const char* kMessage = "lengths must not be negative and must sum to the step count";
    for (const std::int64_t length : std::span(values, count)) {
        require(length >= 0 && static_cast<std::size_t>(length) <= steps, kMessage);
        steps -= length;
    }
    require(steps == 0, kMessage);
}

void viterbi(const ScoredSequences& batch, std::int32_t* path, double* scores) {
    if (batch.single_precision) {
        find_paths<float>(batch, path, scores);
    } else {
        find_paths<double>(batch, path, scores);
    }
}

void forward_backward(const ScoredSequences& batch, void* marginals, double* log_z) {
    if (batch.single_precision) {
        find_marginals(batch, static_cast<float*>(marginals), log_z);
    } else {
        find_marginals(batch, static_cast<double*>(marginals), log_z);
    }
}

}  // namespace pk
