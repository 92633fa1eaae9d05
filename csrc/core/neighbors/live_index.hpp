// A CosineIndex to which one thread may add rows, or from which it may remove them, while others
// search. Each row has an id, which never changes and is never used again.
//
// A removed row becomes a zero vector, and an added one goes to the AddedRows. When those are an
// eighth of all, the index is built again. Searches go on meanwhile, and wait only for the swap.
#pragma once

#include <atomic>
#include <mutex>
#include <shared_mutex>

#include "core/neighbors/cosine_index.hpp"

namespace pk {

struct IndexSource {
    SparseRows rows;
    std::span<const std::int64_t> ids;  // they rise, and are below `next_id`
    std::int64_t next_id;
    bool by_product;                    // such an index is only searched
    const CosineIndex::Layout* layout;  // null to work it out
};

class LiveIndex {
  public:
    explicit LiveIndex(const IndexSource& source);

    // Writes min(k, the rows that it has now) results a query, and returns that number.
    std::size_t search(const SparseRows& queries, std::size_t k, int jobs, float* similarities,
                       std::int64_t* ids) const;

    // Returns the first one's id; the others follow.
    std::int64_t add(const SparseRows& rows);

    // If one of them is no row's, it removes none.
    void remove(std::span<const std::int64_t> ids);

    // The whole of it at one moment, with no change pending. It stays so while the caller holds it.
    struct Snapshot {
        std::shared_ptr<const CosineIndex> index;
        std::vector<std::int64_t> ids;
        std::int64_t next_id;
    };
    Snapshot snapshot();

    std::vector<std::int32_t> columns_of(std::int64_t id) const;

    std::size_t size() const { return size_; }

  private:
    // Readers pass through the gate, so a waiting writer holds back new ones and cannot starve.
    template <class Lock>
    Lock locked() const {
        const std::scoped_lock gate(gate_);
        return Lock(contents_);
    }

    std::size_t slot_of(std::int64_t id) const;
    void search_past_removed(SparseRows query, std::size_t k, float* similarities,
                             std::int64_t* slots) const;
    void rebuild_if_stale();
    void rebuild();

    std::mutex writer_;
    mutable std::mutex gate_;
    mutable std::shared_mutex contents_;

    // A slot is a row of `index_`, or after those one of `added_`.
    std::shared_ptr<CosineIndex> index_;
    AddedRows added_;
    std::vector<std::int64_t> ids_;  // by slot
    std::vector<std::uint8_t> is_removed_;
    std::int64_t next_id_;
    std::atomic<std::size_t> size_;
    std::vector<float> zeros_;  // one a column, for the writer
};

}  // namespace pk
