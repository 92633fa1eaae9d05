// Dot products in double precision, for the drop-ins, whose originals work in that.
#pragma once

#include "core/common/sparse.hpp"

namespace pk {

struct PreciseRows {
    SparseRows pattern;  // with no values of its own
    const double* values;
};

// products[i][j] = queries[i] · rows[ids[i][j]], for j below k. An id of -1 gives 0.
void dot_products(const PreciseRows& queries, const PreciseRows& rows, const std::int64_t* ids,
                  std::size_t k, int jobs, double* products);

}  // namespace pk
