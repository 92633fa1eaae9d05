// Viterbi and forward-backward over one sequence of a linear chain.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/common/scratch.hpp"

namespace pk {

inline constexpr double kImpossible = -std::numeric_limits<double>::infinity();

// Rows of log scores as odds: each row less its largest, exponentiated.
template <class Real>
struct BasicOdds {
    AlignedVector<Real> values;
    AlignedVector<double> peaks;  // what was taken from each row
};
using Odds = BasicOdds<double>;

Odds odds_of(const AlignedVector<double>& scores, std::size_t stride);

// The log scores that all sequences share. Rows are padded with impossible labels to `stride`,
// and the matrices are square.
struct Chain {
    // `transitions` is labels × labels, [from][to]. A null `start` or `end` is all zeros.
    Chain(std::size_t labels, const double* transitions, const double* start, const double* end);

    // From (labels + 1)² scores, whose last label stands before and after each sequence.
    static Chain with_edges(std::size_t labels, const double* transitions);

    std::size_t labels;
    std::size_t stride;
    AlignedVector<double> forward;   // [from][to]
    AlignedVector<double> backward;  // [to][from]
    AlignedVector<double> start, end;
    Odds forward_odds, backward_odds, start_odds, end_odds;  // each as one row
    AlignedVector<double> ranks;          // a row that falls with the label, and one that rises
    AlignedVector<double> forward_peaks;  // each label's largest transition
    AlignedVector<double> unreachable;    // +inf for a label that none leads to, else -inf
};

// One sequence's log scores, in rows padded as the chain's are. It has at least one step.
template <class Real>
struct BasicEmissions {
    const Real* table;
    std::size_t steps;
    const std::int32_t* symbols = nullptr;  // each step's row; if null, step t has row t
    const BasicOdds<Real>* odds = nullptr;  // of the table, if there are symbols

    std::size_t row(std::size_t t) const { return symbols != nullptr ? symbols[t] : t; }
};
using Emissions = BasicEmissions<double>;

template <class Real>
struct LatticeMemory {
    Buffer<Real> emissions, marginals, odds, scores, onward, scales;
    Buffer<std::uint32_t> labels;
};

// A chain's odds as floats, for training: twice as many fit in a vector. Rows are padded to eight.
struct FloatChain {
    static constexpr std::size_t kMostSteps = 1 << 16;

    // None if the transitions' scores are too far apart for floats.
    static std::optional<FloatChain> of(const Chain& chain);

    // As Lattice's. If floats cannot be trusted, it adds no counts and returns no finite number.
    double forward_backward(const BasicEmissions<float>& emissions, LatticeMemory<float>& memory,
                            float* marginals, float* pair_counts) const;

    std::size_t labels;
    std::size_t stride;
    BasicOdds<float> forward_odds, backward_odds, start_odds, end_odds;
};

// Which of several equally good predecessors a path takes. The last step takes the lowest label.
enum class Ties : std::uint8_t { kLowest, kHighest };

struct Path {
    std::vector<std::int32_t> labels;
    double score;
};

// A score of -inf, or one that has overflowed, means that the other results are not to be used.
class Lattice {
  public:
    explicit Lattice(const Chain& chain) : chain_(chain) {}

    // Scratch rows for a caller's emissions, and for its marginals.
    double* emission_rows(std::size_t steps) { return rows(memory_->emissions, steps); }
    double* marginal_rows(std::size_t steps) { return rows(memory_->marginals, steps); }

    // Writes the best path and returns its score.
    double viterbi(const Emissions& emissions, std::int32_t* path, Ties ties = Ties::kLowest);

    // The `count` best paths, or all that are possible, best first.
    std::vector<Path> best_paths(const Emissions& emissions, std::size_t count);

    // Writes padded rows of marginals and returns log Z. Adds each transition's expected count to
    // `pair_counts` (labels × stride) unless that is null.
    double forward_backward(const Emissions& emissions, double* marginals, double* pair_counts);

  private:
    double* rows(Buffer<double>& buffer, std::size_t steps) const {
        return buffer.take(steps * chain_.stride).data();
    }

    const Chain& chain_;
    Scratch<LatticeMemory<double>> memory_;
    const double* best_ = nullptr;  // after `viterbi`: the best score of each label at each step
};

// Forward-backward in log space: slow, and right whatever the scores' range.
double log_forward_backward(const Chain& chain, const Emissions& emissions, double* marginals,
                            double* pair_counts);

}  // namespace pk
