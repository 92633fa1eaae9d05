// Term counts to weighted rows, and rows to a CSR matrix.
#pragma once

#include <cmath>
#include <functional>

#include "core/common/array.hpp"
#include "core/common/scratch.hpp"

namespace pk {

struct Entry {
    std::uint32_t column;
    float value;
};

struct Weighting {
    bool sublinear;  // 1 + ln(count) in place of the count
    bool normalize;  // to unit length

    // An entry comes with its term's idf and leaves with its weight.
    void apply(std::span<Entry> row, const std::uint32_t* counts) const;
};

// The rows of one task.
class RowBlock {
  public:
    // Sorts the row by column.
    void append(std::span<Entry> row);

  private:
    friend OwnedCsr<float> build_matrix(std::size_t, int,
                                        const std::function<void(std::size_t, RowBlock&)>&);

    std::vector<Entry> entries_;
    std::vector<std::int64_t> ends_;
};

// The rows that fill(0, block) to fill(blocks - 1, block) add.
OwnedCsr<float> build_matrix(std::size_t blocks, int jobs,
                             const std::function<void(std::size_t, RowBlock&)>& fill);

}  // namespace pk
