// The class-by-term table of document counts, from which every feature score follows.
#pragma once

#include <cmath>
#include <utility>

#include "core/common/sparse.hpp"

namespace pk {

// Adds 1 to counts[column] for each column whose entries in the row do not sum to zero. `sums` has
// a zero for each column, before and after.
template <class Value>
void count_document(SparseRow pattern, const Value* values, double* sums, std::int32_t* counts) {
    const std::int32_t* columns = pattern.columns;
    unsigned undefined = 0;
    unsigned unsorted = 0;
    for (std::size_t k = 0; k < pattern.size; ++k)
        undefined |= static_cast<unsigned>(std::isnan(values[k]));
    for (std::size_t k = 1; k < pattern.size; ++k)
        unsorted |= static_cast<unsigned>(columns[k - 1] >= columns[k]);
    require(undefined == 0, "the matrix holds NaN");
    if (unsorted == 0) {
        for (std::size_t k = 0; k < pattern.size; ++k) counts[columns[k]] += values[k] != 0 ? 1 : 0;
        return;
    }
    for (std::size_t k = 0; k < pattern.size; ++k)
        sums[columns[k]] += static_cast<double>(values[k]);
    for (std::size_t k = 0; k < pattern.size; ++k)
        counts[columns[k]] += std::exchange(sums[columns[k]], 0) != 0 ? 1 : 0;
}

}  // namespace pk
