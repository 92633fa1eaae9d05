// The log densities of points under several Gaussians, which are an HMM's emission scores.
//
//     log N(x) = constant - |W · (x - mean)|² / 2
//
// W is the inverse of the covariance's Cholesky factor, so it is lower triangular, or diagonal.
#pragma once

#include <cstddef>

namespace pk {

struct Gaussians {
    std::size_t count, dimensions;
    const double* means;      // count × dimensions
    const double* whiteners;  // count × dimensions, or if full × dimensions again
    bool is_full;
    const double* constants;  // count
};

// Writes n_points × count.
void gaussian_log_densities(const Gaussians& gaussians, const double* points, std::size_t n_points,
                            double* densities);

}  // namespace pk
