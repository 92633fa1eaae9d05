// Limited-memory BFGS with a diagonal preconditioner, for smooth convex objectives.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace pk {

struct StoppingRule {
    int max_iterations;
    double tolerance;  // stop when ten iterations improve the objective by less than this share
};

// Writes the gradient at a point and returns the value there.
using Objective = std::function<double(std::span<const float> point, std::span<float> gradient)>;
using Progress = std::function<void(int iteration, double value)>;

// Starts from zero. `step_sizes` estimates the inverse of the Hessian's diagonal.
std::vector<float> minimize(const Objective& objective, std::span<const float> step_sizes,
                            StoppingRule stop, const Progress& progress);

}  // namespace pk
