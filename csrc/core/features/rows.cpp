#include "core/features/rows.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

constexpr std::size_t kShortRow = 128;

float log_weight(std::uint32_t count) { return 1 + std::log(static_cast<float>(count)); }

const std::array<float, 256>& log_weights() {
    static const auto weights = [] {
        std::array<float, 256> table{};
        for (std::uint32_t count = 1; count < table.size(); ++count)
            table[count] = log_weight(count);
        return table;
    }();
    return weights;
}

// An entry's place is the number of smaller columns. Quadratic, but with no branch to mispredict.
void rank_sort(std::span<const Entry> row, Entry* sorted) {
    std::int32_t columns[kShortRow];
    const std::size_t padded = round_up(row.size(), 8);
    for (std::size_t i = 0; i < padded; ++i) {
        columns[i] = i < row.size() ? static_cast<std::int32_t>(row[i].column) : INT32_MAX;
    }
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        using Integers = Vector<std::int32_t, Bytes / 4>;
        for (std::size_t first = 0; first < row.size(); first += Bytes / 4) {
            const auto own = load<Integers>(columns + first);
            Integers ranks{};
            for (std::size_t i = 0; i < row.size(); ++i) ranks -= own > columns[i];
            for (std::size_t i = first; i < std::min(first + Bytes / 4, row.size()); ++i) {
                sorted[ranks[i - first]] = row[i];
            }
        }
    });
}

void radix_sort(std::span<Entry> row, Entry* sorted) {
    std::uint32_t used_bits = 0;
    for (const Entry entry : row) used_bits |= entry.column;
    std::span<Entry> from = row;
    std::span<Entry> to(sorted, row.size());
    for (int shift = 0; shift < 32 && used_bits >> shift != 0; shift += 8) {
        std::uint32_t places[256] = {};
        for (const Entry entry : from) ++places[entry.column >> shift & 255];
        std::exclusive_scan(places, places + 256, places, 0U);
        for (const Entry entry : from) to[places[entry.column >> shift & 255]++] = entry;
        std::swap(from, to);
    }
    if (from.data() != sorted) std::ranges::copy(from, sorted);
}

}  // namespace

void Weighting::apply(std::span<Entry> row, const std::uint32_t* counts) const {
    const auto& logs = log_weights();
    double squares = 0;
    for (Entry& entry : row) {
        const std::uint32_t count = *counts++;
        if (sublinear) {
            entry.value *= count < logs.size() ? logs[count] : log_weight(count);
        } else {
            entry.value *= static_cast<float>(count);
        }
        squares += entry.value * entry.value;
    }
    if (!normalize || squares == 0) return;
    const auto scale = static_cast<float>(1 / std::sqrt(squares));
    for (Entry& entry : row) entry.value *= scale;
}

void RowBlock::append(std::span<Entry> row) {
    entries_.resize(entries_.size() + row.size());
    Entry* sorted = entries_.data() + entries_.size() - row.size();
    if (row.size() <= kShortRow) {
        rank_sort(row, sorted);
    } else {
        radix_sort(row, sorted);
    }
    ends_.push_back(std::ssize(entries_));
}

OwnedCsr<float> build_matrix(std::size_t blocks, int jobs,
                             const std::function<void(std::size_t, RowBlock&)>& fill) {
    std::vector<RowBlock> filled(blocks);
    parallel_for(blocks, jobs, [&](std::size_t index) {
        const Scratch<RowBlock> block;  // grows once; the copy below is of the exact size
        block->entries_.clear();
        block->ends_.clear();
        fill(index, *block);
        filled[index] = *block;
    });

    std::vector<std::int64_t> indptr{0};
    std::vector<std::int64_t> offsets;
    for (const RowBlock& block : filled) {
        offsets.push_back(indptr.back());
        for (const std::int64_t end : block.ends_) indptr.push_back(offsets.back() + end);
    }
    const std::size_t entries = indptr.back();
    OwnedCsr<float> matrix{to_array(std::move(indptr)), Owned<std::int32_t>(entries),
                           Owned<float>(entries)};
    std::int32_t* indices = matrix.indices.begin();
    float* data = matrix.data.begin();
    parallel_for(blocks, jobs, [&](std::size_t index) {
        std::int64_t at = offsets[index];
        for (const Entry entry : filled[index].entries_) {
            indices[at] = static_cast<std::int32_t>(entry.column);
            data[at++] = entry.value;
        }
        filled[index] = {};
    });
    return matrix;
}

}  // namespace pk
