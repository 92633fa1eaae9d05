// Viterbi and forward-backward over a batch of sequences.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pk {

// How the steps of a batch divide into sequences.
struct Lengths {
    const std::int64_t* values;
    std::size_t count;

    void validate(std::size_t steps) const;
};

// Log scores, of which -inf forbids a choice.
struct ScoredSequences {
    const void* emissions;  // steps × labels
    bool single_precision;  // emissions and marginals are floats, not doubles
    std::size_t steps;
    std::size_t labels;
    const double* transitions;  // [from][to]
    const double* start;        // may be null
    const double* end;          // may be null
    Lengths lengths;
};

// Writes one label a step and one score a sequence.
void viterbi(const ScoredSequences& batch, std::int32_t* path, double* scores);

// Writes steps × labels marginals and one log partition function a sequence.
void forward_backward(const ScoredSequences& batch, void* marginals, double* log_z);

}  // namespace pk
