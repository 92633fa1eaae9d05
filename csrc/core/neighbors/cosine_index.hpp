// Exact top-k cosine search over sparse rows.
//
// Frequent terms hold most postings, so they are stored as dense columns of one byte a row, and
// the rest as posting lists. That gives each row a score within a known bound. Every row within
// the bound of the k-th score is then scored exactly.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/common/aligned.hpp"
#include "core/common/sparse.hpp"

namespace pk {

// Rows with no zeros and no repeated column.
struct CleanRows {
    std::vector<std::int64_t> starts{0};
    AlignedVector<std::int32_t> columns;
    AlignedVector<float> values;
    std::vector<double> scales;  // 1 / each row's length, or 0

    CleanRows() = default;
    explicit CleanRows(const SparseRows& given);

    void clear();

    // `sums` has a zero for each column, before and after.
    void append(SparseRow row, float* sums);

    SparseRow operator[](std::size_t row) const {
        return {columns.data() + starts[row], values.data() + starts[row],
                static_cast<std::size_t>(starts[row + 1] - starts[row])};
    }
};

struct CosineIndex {
    // `by_product` ranks by the dot product: each row is then scaled as the longest is.
    CosineIndex(const SparseRows& given, bool by_product);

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
    AlignedVector<Term> terms;
    AlignedVector<Posting> postings;
    AlignedVector<std::uint8_t> levels;
};

// Rows in groups, each with a centroid. A search reads only the groups whose centroids are nearest.
struct GroupedIndex {
    // Group g holds the members [bounds[g], bounds[g + 1]).
    GroupedIndex(const SparseRows& centroids, const SparseRows& members,
                 std::span<const std::int64_t> bounds);

    // As CosineIndex::search. If the groups hold fewer than k rows, the rest are row 0, at 0.
    void search(const SparseRows& queries, std::size_t groups, std::size_t k, int jobs,
                float* similarities, std::int64_t* ids) const;

    CosineIndex centroids;
    CleanRows members;
    std::vector<std::int64_t> bounds;
};

}  // namespace pk
