// Matrices whose rows are probabilities: checking them, and the M-step of Baum-Welch.
#pragma once

#include <cstddef>

namespace pk {

struct Distributions {
    const double* values;
    std::size_t rows, width;
};

// The furthest that a row's sum is from one; infinite if a value is negative or NaN.
void largest_error(Distributions given, double& error);

// counts[i] = max(counts[i] + extra, 0), over its row's sum. With `keep_zeros`, what is 0 in `old`
// stays 0. A row with no counts, that of a state never reached, stays as in `old`.
void reestimate(Distributions old, double extra, bool keep_zeros, double* counts);

}  // namespace pk
