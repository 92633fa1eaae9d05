#include "core/neighbors/cosine_index.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {

void CleanRows::clear() {
    starts.resize(1);
    columns.clear();
    values.clear();
    scales.clear();
}

void CleanRows::append(SparseRow row, float* sums) {
    for (std::size_t k = 0; k < row.size; ++k) sums[row.columns[k]] += row.values[k];
    const std::size_t first = columns.size();
    columns.resize(first + row.size);
    values.resize(first + row.size);
    std::size_t end = first;
    double squares = 0;
    for (std::size_t k = 0; k < row.size; ++k) {
        const float value = std::exchange(sums[row.columns[k]], 0);
        columns[end] = row.columns[k];
        values[end] = value;
        end += static_cast<std::size_t>(value != 0);
        squares += double{value} * value;
    }
    columns.resize(end);
    values.resize(end);
    require(std::isfinite(squares), "the matrix holds NaN, or a value too large for float32");
    scales.push_back(squares > 0 ? 1 / std::sqrt(squares) : 0);
    starts.push_back(static_cast<std::int64_t>(end));
}

CleanRows::CleanRows(const SparseRows& given) {
    require(given.rows < INT32_MAX, "an index holds at most 2 billion rows");
    given.validate();
    columns.reserve(given.starts[given.rows]);
    values.reserve(given.starts[given.rows]);
    std::vector<float> sums(given.width);
    for (std::size_t row = 0; row < given.rows; ++row) {
        if (row % 256 == 0) poll_interrupt();
        append(given[row], sums.data());
    }
}

GroupedIndex::GroupedIndex(const SparseRows& centroids, const SparseRows& members,
                           std::span<const std::int64_t> bounds)
    : centroids(centroids, false), members(members), bounds(bounds.begin(), bounds.end()) {
    require(centroids.width == members.width && bounds.size() == centroids.rows + 1 &&
                bounds[0] == 0 && std::ranges::is_sorted(bounds) &&
                std::cmp_equal(bounds.back(), members.rows),
            "the groups must divide the rows among the centroids");
}

CosineIndex::CosineIndex(const SparseRows& given, bool by_product)
    : size(given.rows), padded_size(round_up(size, kBlock)), rows(given), terms(given.width) {
    if (by_product) {
        double least = DBL_MAX;
        for (const double scale : rows.scales) least = scale > 0 ? std::min(least, scale) : least;
        for (double& scale : rows.scales) scale = scale > 0 ? least : 0;
    }

    const auto for_each_entry = [this](auto visit) {
        for (std::uint32_t id = 0; id < size; ++id) {
            if (id % 256 == 0) poll_interrupt();
            const SparseRow row = rows[id];
            for (std::size_t k = 0; k < row.size; ++k) {
                visit(id, terms[row.columns[k]],
                      static_cast<float>(row.values[k] * rows.scales[id]));
            }
        }
    };

    // Levels have no sign, so a term with a negative value is marked never to be dense.
    for_each_entry([](std::uint32_t, Term& term, float value) {
        ++term.count;
        term.step = std::max(term.step, value < 0 ? INFINITY : value / 255);
    });

    // A posting costs about as much to add as this many levels.
    constexpr std::size_t kLevelsPerPosting = 16;
    std::int64_t posting_count = 0;
    std::int64_t level_count = 0;
    for (Term& term : terms) {
        const bool dense = term.count * kLevelsPerPosting > padded_size && std::isnormal(term.step);
        if (!dense) term.step = 0;
        term.start = dense ? level_count : posting_count;
        level_count += dense ? static_cast<std::int64_t>(padded_size) : 0;
        posting_count += dense ? 0 : term.count;
        term.count = 0;
    }
    postings.resize(posting_count);
    levels.resize(level_count);

    for_each_entry([this](std::uint32_t id, Term& term, float value) {
        if (term.step == 0) {
            postings[term.start + term.count++] = {id, value};
        } else {
            const auto halves = static_cast<int>(2 * (value / term.step));
            levels[term.start + level_at(id)] = static_cast<std::uint8_t>((halves + 1) / 2);
        }
    });
}

}  // namespace pk
