#include "core/neighbors/cosine_index.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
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

void CleanRows::append(const CleanRows& others, std::size_t row) {
    const SparseRow added = others[row];
    columns.insert(columns.end(), added.columns, added.columns + added.size);
    values.insert(values.end(), added.values, added.values + added.size);
    scales.push_back(others.scales[row]);
    starts.push_back(std::ssize(columns));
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

    order.resize(size);
    std::iota(order.begin(), order.end(), 0);
    const auto for_each_entry = [this](auto visit) {
        for (std::uint32_t place = 0; place < size; ++place) {
            if (place % 256 == 0) poll_interrupt();
            const SparseRow row = rows[order[place]];
            const double scale = rows.scales[order[place]];
            for (std::size_t k = 0; k < row.size; ++k) {
                visit(place, terms[row.columns[k]], static_cast<float>(row.values[k] * scale));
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

    order_by_frequent_norm();
    for_each_entry([this](std::uint32_t id, Term& term, float value) {
        if (term.step == 0) {
            postings[term.start + term.count++] = {id, value};
        } else {
            const auto halves = static_cast<int>(2 * (value / term.step));
            levels[term.start + level_at(id)] = static_cast<std::uint8_t>((halves + 1) / 2);
        }
    });
}

// A counting sort, so rows of one level keep their order.
void CosineIndex::order_by_frequent_norm() {
    std::vector<std::uint8_t> is_dense(terms.size());
    std::ranges::transform(terms, is_dense.begin(), [](Term term) { return term.step != 0; });
    std::vector<std::uint8_t> norms(size);
    std::uint32_t starts[257] = {};
    for (std::size_t id = 0; id < size; ++id) {
        const SparseRow row = rows[id];
        double squares = 0;
        for (std::size_t k = 0; k < row.size; ++k)
            squares += is_dense[row.columns[k]] * (double{row.values[k]} * row.values[k]);
        norms[id] = norm_level(static_cast<float>(squares * rows.scales[id] * rows.scales[id]));
        ++starts[norms[id] + 1];
    }
    std::partial_sum(std::begin(starts), std::end(starts), std::begin(starts));
    places.resize(size);
    frequent_norms.resize(padded_size / kBlock);
    for (std::uint32_t id = 0; id < size; ++id) {
        const std::uint32_t place = places[id] = starts[norms[id]]++;
        order[place] = id;
        frequent_norms[place / kBlock] = std::max(frequent_norms[place / kBlock], norms[id]);
    }
}

CosineIndex::CosineIndex(const SparseRows& given, const Layout& layout)
    : size(given.rows), padded_size(round_up(size, kBlock)) {
    given.validate();
    require(size < INT32_MAX && layout.scales.size() == size &&
                layout.terms.size() == given.width && layout.order.size() == size &&
                layout.frequent_norms.size() == padded_size / kBlock,
            "the index's arrays differ in length");
    const auto copy = [](auto& to, auto from) { to.assign(from.begin(), from.end()); };
    copy(rows.starts, std::span(given.starts, size + 1));
    copy(rows.columns, std::span(given.columns, given.entries));
    copy(rows.values, std::span(given.values, given.entries));
    copy(rows.scales, layout.scales);
    copy(terms, layout.terms);
    copy(postings, layout.postings);
    copy(levels, layout.levels);
    copy(order, layout.order);
    copy(frequent_norms, layout.frequent_norms);

    // A search indexes by these numbers unchecked, and sorts by scores that must not be NaN.
    bool intact = true;
    places.assign(size, UINT32_MAX);
    for (std::uint32_t place = 0; intact && place < size; ++place) {
        intact = order[place] < size && std::exchange(places[order[place]], place) == UINT32_MAX;
    }
    for (const Term term : terms) {
        const std::size_t length = term.step == 0 ? term.count : padded_size;
        const std::size_t room = term.step == 0 ? postings.size() : levels.size();
        intact = intact && term.start >= 0 && length + term.start <= room && term.step >= 0 &&
                 term.step < 1 && (term.step == 0 || (term.count == 0 && size > 0));
        if (!intact || term.step != 0) continue;
        const Posting* list = postings.data() + term.start;
        for (std::size_t i = 0; i < length; ++i) {
            intact &= list[i].row < size && std::abs(list[i].value) < 2 &&
                      (i == 0 || list[i - 1].row < list[i].row);
        }
    }
    for (const float value : rows.values) intact &= std::abs(value) <= FLT_MAX;
    for (const double scale : rows.scales) intact &= scale >= 0 && scale < 1e100;
    require(intact, "the index is damaged");
}

void CosineIndex::erase(std::uint32_t row) {
    for (const std::int32_t column : std::span(rows[row].columns, rows[row].size)) {
        const Term term = terms[column];
        if (term.step != 0) {
            levels[term.start + level_at(places[row])] = 0;
            continue;
        }
        const std::span list(postings.data() + term.start, term.count);
        const auto found = std::ranges::lower_bound(list, places[row], {}, &Posting::row);
        if (found != list.end()) found->value = 0;
    }
    rows.scales[row] = 0;
}

void AddedRows::append(const CosineIndex& index, const CleanRows& given, std::size_t row) {
    lists.resize(index.terms.size());
    const SparseRow added = given[row];
    float squares = 0;
    for (std::size_t k = 0; k < added.size; ++k) {
        const auto value = static_cast<float>(added.values[k] * given.scales[row]);
        lists[added.columns[k]].push_back({static_cast<std::uint32_t>(size()), value});
        squares += index.terms[added.columns[k]].step != 0 ? value * value : 0;
    }
    frequent_norms.push_back(CosineIndex::norm_level(squares));
    rows.append(given, row);
}

}  // namespace pk
