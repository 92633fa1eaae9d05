#include "core/neighbors/live_index.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "core/common/threads.hpp"

namespace pk {
namespace {

using Reading = std::shared_lock<std::shared_mutex>;
using Writing = std::unique_lock<std::shared_mutex>;

// Rebuilding costs a row about as much as adding it, so these keep the amortised cost small.
constexpr std::size_t kStaleShare = 8;
constexpr std::size_t kFewestStale = 256;

}  // namespace

LiveIndex::LiveIndex(const IndexSource& source)
    : index_(source.layout == nullptr
                 ? std::make_shared<CosineIndex>(source.rows, source.by_product)
                 : std::make_shared<CosineIndex>(source.rows, *source.layout)),
      ids_(source.ids.begin(), source.ids.end()),
      is_removed_(ids_.size()),
      next_id_(source.next_id),
      size_(ids_.size()) {
    const auto ids = source.ids;
    const bool rise = std::ranges::adjacent_find(ids, std::greater_equal{}) == ids.end();
    const bool fit = next_id_ >= 0 && next_id_ < INT64_MAX / 2 &&
                     (ids.empty() || (ids.front() >= 0 && ids.back() < next_id_));
    require(ids.size() == index_->size && rise && fit,
            "there must be one id a row, and they must rise");
}

std::size_t LiveIndex::search(const SparseRows& queries, std::size_t k, int jobs,
                              float* similarities, std::int64_t* ids) const {
    const auto lock = locked<Reading>();
    const std::size_t count = std::min<std::size_t>(k, size_);
    index_->search(queries, count, jobs, similarities, ids, &added_);
    const bool has_removed = size_ < ids_.size();
    for (std::size_t i = 0; has_removed && i < queries.rows; ++i) {
        const std::span slots(ids + i * count, count);
        if (std::ranges::none_of(slots, [&](auto slot) { return is_removed_[slot] != 0; }))
            continue;
        const SparseRow row = queries[i];
        const std::int64_t starts[] = {0, static_cast<std::int64_t>(row.size)};
        search_past_removed({starts, row.columns, row.values, 1, queries.width, row.size}, count,
                            similarities + i * count, slots.data());
    }
    if (std::cmp_not_equal(next_id_, ids_.size())) {
        for (std::int64_t& id : std::span(ids, queries.rows * count)) id = ids_[id];
    }
    return count;
}

// A removed row scores 0, so it places only where fewer than k rows score more.
void LiveIndex::search_past_removed(SparseRows query, std::size_t k, float* similarities,
                                    std::int64_t* slots) const {
    std::size_t found = 0;
    for (std::size_t asked = k; found < k;) {
        asked = std::min(4 * asked, ids_.size());
        std::vector<float> scores(asked);
        std::vector<std::int64_t> rows(asked);
        index_->search(query, asked, 1, scores.data(), rows.data(), &added_);
        found = 0;
        for (std::size_t i = 0; i < asked && found < k; ++i) {
            if (is_removed_[rows[i]] != 0) continue;
            similarities[found] = scores[i];
            slots[found++] = rows[i];
        }
        require(found == k || asked < ids_.size(), "the index is damaged");
    }
}

std::int64_t LiveIndex::add(const SparseRows& rows) {
    const std::scoped_lock writer(writer_);
    require(rows.width == index_->terms.size(), "the rows must be as wide as the index");
    require(ids_.size() + rows.rows < INT32_MAX, "an index holds at most 2 billion rows");
    rows.validate();
    // Cleaning may refuse a row, and then none is added.
    zeros_.resize(rows.width);
    CleanRows clean;
    for (std::size_t row = 0; row < rows.rows; ++row) clean.append(rows[row], zeros_.data());

    const std::int64_t first = next_id_;
    auto lock = locked<Writing>();
    for (std::size_t row = 0; row < rows.rows; ++row) {
        added_.append(*index_, clean, row);
        ids_.push_back(next_id_++);
        is_removed_.push_back(0);
    }
    size_ += rows.rows;
    lock.unlock();
    rebuild_if_stale();
    return first;
}

std::size_t LiveIndex::slot_of(std::int64_t id) const {
    const std::size_t slot = std::ranges::lower_bound(ids_, id) - ids_.begin();
    if (slot == ids_.size() || ids_[slot] != id || is_removed_[slot] != 0) {
        throw std::invalid_argument("there is no such row as " + std::to_string(id));
    }
    return slot;
}

void LiveIndex::remove(std::span<const std::int64_t> ids) {
    const std::scoped_lock writer(writer_);
    if (!is_sole_owner(index_)) rebuild();  // a snapshot is reading it
    std::vector<std::size_t> slots;
    for (const std::int64_t id : ids) slots.push_back(slot_of(id));

    auto lock = locked<Writing>();
    for (const std::size_t slot : slots) {
        if (std::exchange(is_removed_[slot], 1) != 0) continue;
        if (slot < index_->size) {
            index_->erase(slot);
        } else {
            added_.erase(slot - index_->size);
        }
        --size_;
    }
    lock.unlock();
    rebuild_if_stale();
}

void LiveIndex::rebuild_if_stale() {
    const std::size_t stale = added_.size() + ids_.size() - size_;
    if (stale > kFewestStale + index_->size / kStaleShare) rebuild();
}

// Only the writer changes anything, so it may read without the lock.
void LiveIndex::rebuild() {
    CleanRows rows;
    rows.columns.reserve(index_->rows.columns.size() + added_.rows.columns.size());
    rows.values.reserve(rows.columns.capacity());
    std::vector<std::int64_t> ids;
    for (std::size_t slot = 0; slot < ids_.size(); ++slot) {
        if (is_removed_[slot] != 0) continue;
        const bool is_added = slot >= index_->size;
        rows.append(is_added ? added_.rows : index_->rows, slot - (is_added ? index_->size : 0));
        ids.push_back(ids_[slot]);
    }
    auto index = std::make_shared<CosineIndex>(rows.view(index_->terms.size()), false);
    AddedRows added;  // the old contents are freed after the lock is released

    const auto lock = locked<Writing>();
    std::swap(index_, index);
    std::swap(added_, added);
    std::swap(ids_, ids);
    is_removed_.assign(ids_.size(), 0);
}

LiveIndex::Snapshot LiveIndex::snapshot() {
    const std::scoped_lock writer(writer_);
    if (added_.size() > 0 || size_ < ids_.size()) rebuild();
    return {index_, ids_, next_id_};
}

std::vector<std::int32_t> LiveIndex::columns_of(std::int64_t id) const {
    const auto lock = locked<Reading>();
    const std::size_t slot = slot_of(id);
    const SparseRow row =
        slot < index_->size ? index_->rows[slot] : added_.rows[slot - index_->size];
    return {row.columns, row.columns + row.size};
}

}  // namespace pk
