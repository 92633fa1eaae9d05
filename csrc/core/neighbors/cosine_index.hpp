// Exact top-k cosine search over sparse rows.
//
// Frequent terms hold most postings, so they are stored as dense columns of one byte a row, and
// the rest as posting lists. That gives each row a score within a known bound. Every row within
// the bound of the k-th score is then scored exactly.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/common/sparse.hpp"

namespace pk {

// Rows with no zeros and no repeated column.
struct CleanRows {
    std::vector<std::int64_t> starts{0};
    std::vector<std::int32_t> columns;
    std::vector<float> values;
    std::vector<double> scales;  // 1 / each row's length, or 0

    void clear();

    // `sums` has a zero for each column, before and after.
    void append(SparseRow row, float* sums);

    SparseRow operator[](std::size_t row) const {
        return {columns.data() + starts[row], values.data() + starts[row],
                static_cast<std::size_t>(starts[row + 1] - starts[row])};
    }
};

struct CosineIndex {
    explicit CosineIndex(const SparseRows& given);

    // Writes k results a query: best first, ties by lowest id. A zero vector's similarity is 0.
    // Queries may have more columns than the index.
    void search(const SparseRows& queries, std::size_t k, int jobs, float* similarities,
                std::int64_t* ids) const;

    // Dense columns are padded to a multiple of this many rows.
    static constexpr std::size_t kBlock = 64;

    // Postings and levels are of the rows at unit length.
    struct Posting {
        std::uint32_t row;
        float value;
    };
    struct Term {
        std::int64_t start = 0;  // in `postings`, or in `levels` if dense
        std::uint32_t count = 0;
        float step = 0;  // if dense, value ≈ level · step; else 0
    };

    // Where a row's level is in its column. A 16-bit lane holds two rows, half a block apart.
    static std::size_t level_at(std::size_t row) {
        return row / kBlock * kBlock + row % (kBlock / 2) * 2 + row % kBlock / (kBlock / 2);
    }

    std::size_t size;
    std::size_t padded_size;
    CleanRows rows;
    std::vector<Term> terms;
    std::vector<Posting> postings;
    std::vector<std::uint8_t> levels;
};

}  // namespace pk
