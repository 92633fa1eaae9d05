#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/common/errors.hpp"

namespace pk {

struct SparseRow {
    const std::int32_t* columns;
    const float* values;
    std::size_t size;
};

// A borrowed CSR matrix.
struct SparseRows {
    const std::int64_t* starts;  // rows + 1 of them
    const std::int32_t* columns;
    const float* values;  // null where a kernel allows it: all ones
    std::size_t rows;
    std::size_t width;
    std::size_t entries;

    SparseRow operator[](std::size_t row) const {
        const auto start = starts[row];
        return {columns + start, values == nullptr ? nullptr : values + start,
                static_cast<std::size_t>(starts[row + 1] - start)};
    }

    // Kernels index by these numbers unchecked.
    void validate() const {
        bool ordered = starts[0] == 0 && static_cast<std::size_t>(starts[rows]) <= entries;
        for (std::size_t row = 0; row < rows; ++row) ordered &= starts[row] <= starts[row + 1];
        require(ordered, "the sparse matrix is broken: indptr must rise from 0 to its entry count");

        std::uint32_t outside = 0;
        const auto limit = static_cast<std::uint32_t>(width);
        for (const std::int32_t column : std::span(columns, starts[rows])) {
            outside |= static_cast<std::uint32_t>(static_cast<std::uint32_t>(column) >= limit);
        }
        require(width <= INT32_MAX && outside == 0,
                "the sparse matrix is broken: a column index is out of range");
    }
};

}  // namespace pk
