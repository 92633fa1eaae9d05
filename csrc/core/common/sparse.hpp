#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

#include "core/common/errors.hpp"

namespace pk {

// The one check of a CSR matrix's structure, for the kernels and for Python.
template <class Index>
void validate_csr(std::span<const std::int64_t> indptr, std::span<const Index> indices,
                  std::size_t width) {
    bool ordered = !indptr.empty() && indptr[0] == 0 && indptr.back() <= std::ssize(indices);
    for (std::size_t i = 1; i < indptr.size(); ++i) ordered &= indptr[i - 1] <= indptr[i];
    require(ordered, "the sparse matrix is broken: indptr must rise from 0 to its entry count");

    // As unsigned, a negative index is larger than any width.
    using Unsigned = std::make_unsigned_t<Index>;
    const std::size_t widest = std::size_t{std::numeric_limits<Index>::max()} + 1;
    const auto limit = static_cast<Unsigned>(std::min(width, widest));
    Unsigned outside = 0;
    for (const Index column : indices.first(indptr.back())) {
        outside |= static_cast<Unsigned>(static_cast<Unsigned>(column) >= limit);
    }
    require(outside == 0, "the sparse matrix is broken: a column index is out of range");
}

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
        validate_csr(std::span(starts, rows + 1), std::span(columns, entries), width);
        require(width <= INT32_MAX, "the sparse matrix may have at most 2 billion columns");
    }
};

}  // namespace pk
