// Maximum-likelihood training of a linear-chain CRF, for any labels and features.
#pragma once

#include <cstdint>

#include "core/common/sparse.hpp"
#include "core/sequence/decode.hpp"
#include "core/sequence/lbfgs.hpp"

namespace pk {

struct CrfProblem {
    SparseRows features;       // one row a step; values may be null
    const std::int32_t* tags;  // one label a step
    Lengths lengths;
    std::size_t labels;
    // (labels + 1)², [from][to]. The extra label stands before and after each sequence.
    const bool* allowed;
    double c2;  // the objective is -log likelihood + c2 · |weights|²
    StoppingRule stop;
    int jobs;
    // Called after each iteration, unless null. Returns true to abandon training.
    bool (*progress)(void* context, int iteration, double objective);
    void* context;
};

// Writes features × labels weights, and transitions laid out as `allowed`, -inf where it is false.
void train_crf(const CrfProblem& problem, float* weights, double* transitions);

}  // namespace pk
