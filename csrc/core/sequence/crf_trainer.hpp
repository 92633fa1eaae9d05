// Training a linear-chain CRF, for any labels and features.
#pragma once

#include <cstdint>

#include "core/common/sparse.hpp"
#include "core/sequence/decode.hpp"
#include "core/sequence/lbfgs.hpp"

namespace pk {

enum class Transition : std::uint8_t { kForbidden, kLearnt, kZero };

struct CrfProblem {
    SparseRows features;       // one row a step; values may be null
    const std::int32_t* tags;  // one label a step
    Lengths lengths;
    std::size_t labels;
    // Row f lists the labels for which feature f has a weight, in order. With no starts, all do.
    SparseRows pairs;
    // (labels + 1)², [from][to]. The extra label stands before and after each sequence.
    const Transition* transitions;

    // By default the objective is -log likelihood + c1 · Σ |weight| + c2 · Σ weight². The averaged
    // perceptron reads only `max_iterations` and `epsilon`, the share of mistakes to stop below.
    bool perceptron;
    double c2;
    Optimizer optimizer;

    // Called after each iteration, unless null. Returns true to abandon training.
    bool (*progress)(void* context, const Iteration&);
    void* context;
};

// Writes a weight for each pair, and a score for each transition: -inf where it is forbidden.
void train_crf(const CrfProblem& problem, float* weights, double* transitions);

}  // namespace pk
