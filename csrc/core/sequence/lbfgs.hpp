// Limited-memory BFGS with a diagonal preconditioner, for a smooth convex objective plus an L1
// penalty, which it handles an orthant at a time (Andrew and Gao 2007).
#pragma once

#include <functional>
#include <span>

#include "core/common/aligned.hpp"

namespace pk {

struct Optimizer {
    double c1;  // times the sum of the weights' sizes
    int max_iterations;
    // It stops when `period` iterations gain less than `tolerance` of the objective, or when the
    // gradient is shorter than `epsilon` times the weights.
    int period;
    double tolerance;
    double epsilon;
    int memory;  // steps remembered
    int jobs;
};

struct Iteration {
    int number;
    double objective, weight_norm, gradient_norm;
    std::size_t active;  // weights that are not zero
    int trials;
    double step;
};

// Writes the gradient at a point and returns the value there.
using Objective = std::function<double(std::span<const float> point, std::span<float> gradient)>;
using Progress = std::function<void(const Iteration&)>;

// Starts from zero. `step_sizes` estimates the inverse of the Hessian's diagonal; a weight whose
// step size is 0 stays 0.
AlignedVector<float> minimize(const Objective& objective, std::span<const float> step_sizes,
                              const Optimizer& settings, const Progress& progress);

}  // namespace pk
