// The lattice's algorithms over a batch of sequences, as callers hold them.
#pragma once

#include "core/sequence/lattice.hpp"

namespace pk {

// How the steps of a batch divide into sequences.
struct Lengths {
    const std::int64_t* values;
    std::size_t count;

    // Where each sequence begins, and where the last ends.
    std::vector<std::size_t> bounds(std::size_t steps) const;
};

// Log scores, of which -inf forbids a choice.
struct ScoredSequences {
    const void* emissions;  // rows × labels
    bool single_precision;  // emissions and marginals are floats, not doubles
    std::size_t rows;
    std::size_t labels;
    const std::int32_t* symbols;  // each step's row; if null, step t has row t
    std::size_t steps;
    const double* transitions;  // [from][to]
    const double* start;        // may be null
    const double* end;          // may be null
    Lengths lengths;
    int jobs;
};

// A sequence that has no possible path scores -inf.

// Writes one label a step and one score a sequence.
void viterbi(const ScoredSequences& batch, Ties ties, std::int32_t* path, double* scores);

// Of the batch's only sequence.
void best_paths(const ScoredSequences& batch, std::size_t count, std::vector<Path>& paths);

// Writes one log partition function a sequence and, unless null, steps × labels marginals.
void forward_backward(const ScoredSequences& batch, void* marginals, double* log_z);

// Sums of marginals over the batch: the E-step of Baum-Welch.
struct ExpectedCounts {
    double* start;        // labels
    double* transitions;  // labels × labels
    double* emissions;    // rows × labels
};
void expected_counts(const ScoredSequences& batch, ExpectedCounts counts, double* log_z);

}  // namespace pk
