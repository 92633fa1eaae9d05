// Exact top-k cosine search over sparse rows.
//
// Frequent terms hold most postings, so they are stored as dense columns of one byte a row, and
// the rest as posting lists. That gives each row a score within a known bound. Every row within
// the bound of the k-th score is then scored exactly.
//
// By Cauchy-Schwarz the frequent terms add at most |query on those terms| · |row on those terms|,
// as in L2AP (Anastasiu and Karypis 2014). Postings and levels number the rows by their place in
// the order of that last length, so one bound serves a whole run of rows; see bounded_scan.hpp.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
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
    void append(const CleanRows& others, std::size_t row);

    SparseRows view(std::size_t width) const {
        return {starts.data(), columns.data(), values.data(), scales.size(), width, columns.size()};
    }

    SparseRow operator[](std::size_t row) const {
        return {columns.data() + starts[row], values.data() + starts[row],
                static_cast<std::size_t>(starts[row + 1] - starts[row])};
    }
};

struct AddedRows;

struct CosineIndex {
    // `by_product` ranks by the dot product: each row is then scaled as the longest is.
    CosineIndex(const SparseRows& given, bool by_product);

    // From the arrays that an earlier index worked out for the same rows. They are checked.
    struct Layout;
    CosineIndex(const SparseRows& given, const Layout& layout);

    // Writes k results a query: best first, ties by lowest id. A zero vector's similarity is 0.
    // Queries may have more columns than the index.
    void search(const SparseRows& queries, std::size_t k, int jobs, float* similarities,
                std::int64_t* ids, const AddedRows* added = nullptr) const;

    // Makes a row a zero vector, in time that grows with its length and not with the index's.
    void erase(std::uint32_t row);

    // Dense columns are padded to a multiple of this many rows.
    static constexpr std::size_t kBlock = 64;

    // Postings and levels are of the rows at unit length.
    struct Posting {
        std::uint32_t row;  // its place
        float value;
    };
    struct Term {
        std::int64_t start = 0;  // in `postings`, or in `levels` if dense
        std::uint32_t count = 0;
        float step = 0;  // if dense, value ≈ level · step; else 0
    };

    // Model files hold these. Their version is LAYOUT in pykernel/neighbors/sparse.py.
    struct Layout {
        std::span<const double> scales;
        std::span<const Term> terms;
        std::span<const Posting> postings;
        std::span<const std::uint8_t> levels;
        std::span<const std::uint8_t> frequent_norms;
        std::span<const std::uint32_t> order;
    };

    // A length of at most 1, rounded up.
    static constexpr float kNormStep = 1.0F / 32;
    static std::uint8_t norm_level(float squares) {
        return static_cast<std::uint8_t>(
            std::min(std::ceil(std::sqrt(squares) / kNormStep), 255.0F));
    }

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
    std::vector<std::uint8_t> frequent_norms;  // of each block: its rows' greatest, as a level
    AlignedVector<std::uint32_t> order;        // the row at each place
    AlignedVector<std::uint32_t> places;       // and each row's place

  private:
    void order_by_frequent_norm();
};

// Rows that are searched as if they followed an index's own. Adding one is cheap.
struct AddedRows {
    void append(const CosineIndex& index, const CleanRows& given, std::size_t row);
    void erase(std::uint32_t row) { rows.scales[row] = 0; }
    std::size_t size() const { return rows.scales.size(); }

    CleanRows rows;
    std::vector<std::vector<CosineIndex::Posting>> lists;  // by term; empty until a row is added
    std::vector<std::uint8_t> frequent_norms;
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
