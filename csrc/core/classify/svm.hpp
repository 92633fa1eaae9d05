// One-against-the-rest linear SVMs with squared hinge loss, all trained in the same passes.
#pragma once

#include <cstdint>

#include "core/common/sparse.hpp"

namespace pk {

struct SvmProblem {
    SparseRows rows;
    // SVM c takes label c as positive. A negative label skips the row.
    const std::int32_t* labels;
    const float* row_weights;  // each multiplies its row's C
    std::size_t svms;
    // width × svms. SVM c sees feature f multiplied by the square root of feature_scale[f][c].
    const float* feature_scale;
    float cost;       // C
    float tolerance;  // on the root mean square of the dual's projected gradient
    int max_epochs;
    int jobs;
};

// Writes (width + 1) × svms weights, for the features as given; the last row is the bias.
// `duals` is rows × svms: zeros, or an earlier solution to start from. It is updated.
void train_svm(const SvmProblem& problem, float* weights, float* duals);

}  // namespace pk
