// Finding the rows that may be among the k best, while reading few of the dense columns' blocks.
//
// The posting lists give each row a partial sum, and
//
//     partial sum + the query's frequent norm · the window's greatest
//
// bounds its score. Only a block where that reaches the floor has its dense terms added. The floor
// is the k-th highest of the blocks' peaks so far, less the margin of error.
//
// The rows are summed a window at a time, so that the sums stay in the first level of the cache.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>

#include "core/neighbors/cosine_index.hpp"
#include "core/neighbors/shortlist.hpp"

namespace pk {

struct DenseTerm {
    const std::uint8_t* levels;
    float weight;  // the query's value × the column's step
};

class BoundedScan {
  public:
    static constexpr std::size_t kWindow = 6144;  // rows
    static constexpr std::size_t kBlock = CosineIndex::kBlock;

    // What is left of one term's postings.
    struct Cursor {
        const CosineIndex::Posting* next;
        const CosineIndex::Posting* end;
        float weight;

        std::span<const CosineIndex::Posting> rest() const { return {next, end}; }
    };

    struct Query {
        std::span<Cursor> lists;
        std::span<const DenseTerm> dense;
        float frequent_norm;
        float margin;  // by which two rows' errors may differ
        std::size_t k;
    };

    // Fills `hits` with estimates. `sums` has kWindow zeros, before and after.
    template <std::size_t Bytes>
    PK_INLINE void run(const CosineIndex& index, const Query& query, float* sums,
                       std::vector<Hit>& hits) {
        peaks_.assign(query.k, -INFINITY);
        for (std::size_t first = 0; first < index.padded_size; first += kWindow) {
            const std::size_t size = std::min(kWindow, index.padded_size - first);
            const float norm = index.frequent_norms[(first + size) / kBlock - 1];
            const float least =
                peaks_.front() - query.margin - query.frequent_norm * norm * CosineIndex::kNormStep;

            // If a sum of 0 will do, every block is open.
            std::uint8_t is_open[kWindow / kBlock];
            std::ranges::fill(is_open, least > 0 ? 0 : 1);
            const float sought = least > 0 ? least : INFINITY;
            for (Cursor& list : query.lists) add_postings(list, first, size, sought, sums, is_open);
            if (first + size > index.size)
                std::fill(sums + (index.size - first), sums + size, -INFINITY);

            std::uint32_t open[kWindow / kBlock];
            const std::size_t n_open = list_open(is_open, size / kBlock, open);
            for (const std::uint32_t at : std::span(open, n_open)) {
                for (const DenseTerm term : query.dense)
                    __builtin_prefetch(term.levels + first + at);
            }
            for (const std::uint32_t at : std::span(open, n_open))
                read_block<Bytes>(query, sums + at, first + at, hits);
            clear<Bytes>(sums, size);
        }
        std::erase_if(hits, [&](Hit hit) {
            return hit.score < peaks_.front() - query.margin || hit.row >= index.size;
        });
    }

  private:
    // Where each open block starts. Few are, so eight are passed over at a time.
    PK_INLINE static std::size_t list_open(const std::uint8_t* is_open, std::size_t count,
                                           std::uint32_t* open) {
        std::size_t n_open = 0;
        for (std::uint32_t first = 0; first < count; first += 8) {
            if (load<std::uint64_t>(is_open + first) == 0) continue;
            for (std::uint32_t block = first; block < std::min<std::size_t>(first + 8, count);
                 ++block) {
                open[n_open] = block * kBlock;
                n_open += is_open[block];
            }
        }
        return n_open;
    }

    // At this size memset is slower, and the compiler would call it for a plain loop.
    template <std::size_t Bytes>
    PK_INLINE static void clear(float* sums, std::size_t size) {
        constexpr std::size_t kLanes = Bytes / sizeof(float);
        for (std::size_t first = 0; first < size; first += kBlock) {
            for (std::size_t i = 0; i < kBlock; i += kLanes)
                store(sums + first + i, Vector<float, kLanes>{});
            std::atomic_signal_fence(std::memory_order_seq_cst);
        }
    }

    // Opens each block in which a sum reaches `sought`.
    PK_INLINE static void add_postings(Cursor& list, std::size_t first, std::size_t size,
                                       float sought, float* sums, std::uint8_t* is_open) {
        auto [next, end, weight] = list;
        const auto add = [&, weight = weight](CosineIndex::Posting posting) PK_KERNEL {
            const std::size_t at = posting.row - first;
            sums[at] += weight * posting.value;
            if (sums[at] >= sought) [[unlikely]]
                is_open[at / kBlock] = 1;
        };
        const std::size_t last = first + size;
        for (; end - next >= 4 && next[3].row < last; next += 4) {
            __builtin_prefetch(next + 128);
            for (std::size_t i = 0; i < 4; ++i) add(next[i]);
        }
        for (; next != end && next->row < last; ++next) add(*next);
        list.next = next;
    }

    // `peaks_` is a heap, with the lowest first.
    template <std::size_t Bytes>
    PK_INLINE void read_block(const Query& query, float* sums, std::size_t first,
                              std::vector<Hit>& hits) {
        constexpr std::size_t kLanes = Bytes / sizeof(float);
        using Floats = Vector<float, kLanes>;
        Floats peaks = Floats{} - INFINITY;
        for (std::size_t i = 0; i < kBlock / 2; i += kLanes) {
            auto low = load<Floats>(sums + i);
            auto high = load<Floats>(sums + kBlock / 2 + i);
            for (const auto [levels, weight] : query.dense) {
                const auto pairs = load<std::array<std::uint16_t, kLanes>>(levels + first + 2 * i);
                const auto both = load_widened<std::int32_t, kLanes>(pairs.data());
                low += weight * __builtin_convertvector(both & 0xFF, Floats);
                high += weight * __builtin_convertvector(both >> 8, Floats);
            }
            store(sums + i, low);
            store(sums + kBlock / 2 + i, high);
            peaks = larger(peaks, larger(low, high));
        }
        const float peak = lane_max<float, kLanes>(peaks);
        if (peak > peaks_.front()) {
            std::ranges::pop_heap(peaks_, std::greater{});
            peaks_.back() = peak;
            std::ranges::push_heap(peaks_, std::greater{});
        }
        const float floor = peaks_.front() - query.margin;
        if (peak < floor) return;
        Hit kept[kBlock];
        std::size_t n_kept = 0;
        for (std::uint32_t i = 0; i < kBlock; ++i) {
            kept[n_kept] = {sums[i], static_cast<std::uint32_t>(first + i)};
            n_kept += sums[i] >= floor ? 1 : 0;
        }
        hits.insert(hits.end(), kept, kept + n_kept);
    }

    std::vector<float> peaks_;
};

}  // namespace pk
