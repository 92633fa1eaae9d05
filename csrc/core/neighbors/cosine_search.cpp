#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "core/common/chunks.hpp"
#include "core/common/scratch.hpp"
#include "core/common/simd.hpp"
#include "core/common/threads.hpp"
#include "core/neighbors/bounded_scan.hpp"
#include "core/neighbors/cosine_index.hpp"
#include "core/neighbors/shortlist.hpp"

namespace pk {
namespace {

constexpr std::size_t kBlock = CosineIndex::kBlock;
constexpr std::size_t kGroup = 8;  // dense columns summed in 16 bits before they join the floats

// A BoundedScan repays its set-up in an index of so many rows for each result, if frequent terms
// are at most so much of the query's length. Both were set by timing sentences, titles, reviews
// and documents.
constexpr std::size_t kRowsToBound = 10240;
constexpr float kLargestFrequentNorm = 0.5F;

struct SearchMemory {
    std::vector<float> by_term;  // zeros between queries
    std::vector<float> by_row;   // likewise
    bool clean = true;           // false if a query was abandoned half way
    CleanRows query;
    std::vector<DenseTerm> dense;
    std::vector<BoundedScan::Cursor> lists;
    std::vector<float> peaks;
    Buffer<float> touched;
    std::vector<Hit> members;
    std::vector<Hit> candidates, best;
    BoundedScan scan;
    Shortlist shortlist;
};

PK_INLINE std::span<Hit> best_first(std::span<Hit> hits, std::size_t k) {
    const auto best = hits.first(std::min(k, hits.size()));
    std::partial_sort(hits.begin(), best.end(), hits.end());
    return best;
}

class Search {
  public:
    Search(const CosineIndex& index, std::size_t width, std::size_t k, std::size_t n_added,
           SearchMemory& memory)
        : index_(index), k_(k), memory_(memory), shortlist_(memory.shortlist) {
        if (!std::exchange(memory.clean, false)) memory.by_term = memory.by_row = {};
        memory.by_term.resize(std::max(memory.by_term.size(), width));
        memory.by_row.resize(std::max({memory.by_row.size(), index.padded_size, n_added}));
        scores_ = memory.by_row.data();
    }

    PK_INLINE void set_query(SparseRow given) {
        memory_.query.clear();
        memory_.query.append(given, memory_.by_term.data());
        const SparseRow query = memory_.query[0];
        for (std::size_t i = 0; i < query.size; ++i) __builtin_prefetch(&term_of(query.columns[i]));
        rounding_ = static_cast<float>(query.size + 8) * 0x1p-23F;
    }

    // The k best rows, best first, by their exact scores. Added rows are numbered after the
    // index's.
    template <std::size_t Bytes>
    PK_INLINE std::span<const Hit> best(const AddedRows* added, std::size_t k) {
        std::vector<Hit>& best = memory_.best;
        best.clear();
        if (k_ > 0) {
            const auto found = ranked(index_.rows, shortlist<Bytes>(), k_);
            best.assign(found.begin(), found.end());
        }
        if (added != nullptr && added->size() > 0) {
            const bool prunes = k_ > 0 && best.size() == k &&
                                frequent_norm_ < std::min(best.back().score, kLargestFrequentNorm);
            bound_added(*added, prunes ? frequent_norm_ : 0, k);
            take_best(added->rows, index_.size, k);
        }
        return best;
    }

    // The rows that may be among the k best, with estimates of their scores.
    template <std::size_t Bytes>
    PK_INLINE std::vector<Hit>& shortlist() {
        const std::size_t postings = sort_terms(memory_.query[0]);
        if (memory_.dense.empty() && postings < index_.size / 8) {
            shortlist_touched(postings);
        } else if (index_.size >= kRowsToBound * k_ && frequent_norm_ < kLargestFrequentNorm) {
            const BoundedScan::Query query{memory_.lists, memory_.dense, frequent_norm_, margin_,
                                           k_};
            memory_.scan.run<Bytes>(index_, query, scores_, shortlist_.hits());
        } else {
            add_postings(memory_.lists);
            add_dense();
            shortlist_all<Bytes>();
        }
        for (Hit& hit : shortlist_.hits()) hit.row = index_.order[hit.row];
        return shortlist_.hits();
    }

    // The k best of these rows, by their exact scores.
    PK_INLINE std::span<Hit> ranked(const CleanRows& rows, std::span<Hit> hits,
                                    std::size_t k) const {
        rescore(rows, memory_.query[0], hits);
        return best_first(hits, k);
    }

  private:
    PK_INLINE const CosineIndex::Term& term_of(std::size_t column) const {
        static constexpr CosineIndex::Term kAbsent;
        return column < index_.terms.size() ? index_.terms[column] : kAbsent;
    }

    PK_INLINE float unit_value(std::size_t i) const {
        return static_cast<float>(memory_.query.values[i] * memory_.query.scales[0]);
    }

    // Lists the added rows that may beat the k best so far. With a `frequent_norm` of 0 it reads
    // every term.
    PK_INLINE void bound_added(const AddedRows& added, float frequent_norm, std::size_t k) {
        const SparseRow query = memory_.query[0];
        for (std::size_t i = 0; i < query.size; ++i) {
            const auto column = static_cast<std::size_t>(query.columns[i]);
            if (column >= added.lists.size()) continue;
            if (frequent_norm > 0 && index_.terms[column].step != 0) continue;
            const float weight = unit_value(i);
            for (const auto [row, value] : added.lists[column]) scores_[row] += weight * value;
        }
        const float floor =
            memory_.best.size() < k ? -INFINITY : memory_.best.back().score - rounding_;
        memory_.candidates.clear();
        for (std::size_t first = 0; first < added.size(); first += kBlock) {
            const std::size_t count = std::min(kBlock, added.size() - first);
            float* bounds = scores_ + first;
            int reaching = 0;
            for (std::size_t i = 0; i < count; ++i) {
                bounds[i] += frequent_norm * CosineIndex::kNormStep *
                             static_cast<float>(added.frequent_norms[first + i]);
                reaching += bounds[i] >= floor ? 1 : 0;
            }
            for (std::uint32_t i = 0; reaching > 0 && i < count; ++i) {
                const auto row = static_cast<std::uint32_t>(first + i);
                // An erased row keeps its postings, and scores 0.
                if (bounds[i] >= floor)
                    memory_.candidates.push_back({added.rows.scales[row] > 0 ? bounds[i] : 0, row});
            }
        }
        std::fill_n(scores_, added.size(), 0.0F);
    }

    // Scores the candidates exactly, the highest bounds first, until none can join the k best.
    PK_INLINE void take_best(const CleanRows& rows, std::size_t first_id, std::size_t k) {
        std::vector<Hit>& best = memory_.best;
        std::span<Hit> rest = memory_.candidates;
        for (std::size_t batch = 2 * k; !rest.empty(); batch *= 2) {
            const std::span<Hit> next = rest.first(std::min(batch, rest.size()));
            std::nth_element(rest.begin(), next.end(), rest.end());
            for (const Hit hit : ranked(rows, next, k)) {
                best.push_back({hit.score, static_cast<std::uint32_t>(first_id + hit.row)});
            }
            best.resize(best_first(best, k).size());
            rest = rest.subspan(next.size());
            if (best.size() < k) continue;
            const float floor = best.back().score - rounding_;
            const auto beaten =
                std::ranges::remove_if(rest, [&](Hit hit) { return hit.score < floor; });
            rest = rest.first(rest.size() - beaten.size());
        }
    }

    // Parts the rare terms from the frequent, and bounds the error to come. Counts the postings.
    PK_INLINE std::size_t sort_terms(SparseRow query) {
        memory_.dense.clear();
        memory_.lists.clear();
        std::size_t postings = 0;
        float weights = 0;
        float squares = 0;
        for (std::size_t i = 0; i < query.size; ++i) {
            const CosineIndex::Term term = term_of(query.columns[i]);
            const float value = unit_value(i);
            if (term.step == 0) {
                const CosineIndex::Posting* list = index_.postings.data() + term.start;
                __builtin_prefetch(list);
                memory_.lists.push_back({list, list + term.count, value});
                postings += term.count;
            } else {
                memory_.dense.push_back({&index_.levels[term.start], value * term.step});
                weights += std::abs(value * term.step);
                squares += value * value + FLT_MIN;
            }
        }
        frequent_norm_ = std::sqrt(squares) * (1 + rounding_);
        // Two rows' errors differ by at most: a step for rounding to levels; what add_group drops;
        // and the rounding of floats, whose partial sums stay within 1.
        margin_ = weights * (1 + kGroupError) + rounding_;
        shortlist_.reset(k_, margin_);
        return postings;
    }

    // Most lists are too short for the processor to fetch them ahead by itself.
    PK_INLINE void add_postings(std::span<const BoundedScan::Cursor> lists) {
        constexpr std::size_t kAhead = 2;      // lists
        constexpr std::size_t kFetched = 128;  // postings
        for (std::size_t i = 0; i < lists.size(); ++i) {
            const auto later = lists[std::min(i + kAhead, lists.size() - 1)].rest();
            for (std::size_t at = 0; at < std::min(later.size(), kFetched); at += 8)
                __builtin_prefetch(&later[at]);
            const float weight = lists[i].weight;
#pragma GCC unroll 4
            for (const auto [row, value] : lists[i].rest()) scores_[row] += weight * value;
        }
    }

    // A group holds terms of one sign.
    PK_INLINE void add_dense() {
        std::span<DenseTerm> terms = memory_.dense;
        const auto negative =
            std::partition(terms.begin(), terms.end(), [](auto t) { return t.weight > 0; });
        for (auto part :
             {terms.first(negative - terms.begin()), terms.last(terms.end() - negative)}) {
            for (; part.size() >= kGroup; part = part.subspan(kGroup))
                add_group<kGroup>(part.data());
            add_rest<kGroup - 1>(part);
        }
    }

    template <std::size_t Count>
    PK_INLINE void add_rest(std::span<const DenseTerm> terms) const {
        if (terms.size() == Count) return add_group<Count>(terms.data());
        if constexpr (Count > 1) add_rest<Count - 1>(terms);
    }

    // A group's factors sum to under 2^16. Truncating one of them, or one product, loses under a
    // unit, which is a 256th of the group's weight: 2 units a term in all.
    static constexpr float kGroupError = 2.0F * kGroup / 250;

    // score[row] += Σ weight · level[row]
    template <std::size_t Count>
    PK_INLINE void add_group(const DenseTerm* terms) const {
        float total = 0;
        for (std::size_t i = 0; i < Count; ++i) total += terms[i].weight;
        if (!std::isnormal(total)) return;
        std::uint16_t factors[Count];
        const std::uint8_t* columns[Count];
        for (std::size_t i = 0; i < Count; ++i) {
            factors[i] = static_cast<std::uint16_t>(terms[i].weight / total * 65000);
            columns[i] = terms[i].levels;
        }
        const float unit = total * 256 / 65000;
        const auto high_half = [](std::uint16_t a, std::uint16_t b) PK_KERNEL {
            return static_cast<std::uint16_t>(std::uint32_t{a} * b >> 16);
        };
        for (std::size_t first = 0; first < index_.padded_size; first += kBlock) {
            for (const std::uint8_t* column : columns) __builtin_prefetch(column + first + 512);
            std::uint16_t sums[kBlock];
            for (std::size_t lane = 0; lane < kBlock / 2; ++lane) {
                std::uint16_t low = 0;
                std::uint16_t high = 0;
                for (std::size_t i = 0; i < Count; ++i) {
                    const auto both = load<std::uint16_t>(columns[i] + first + 2 * lane);
                    low += high_half(both << 8, factors[i]);
                    high += high_half(both & 0xFF00, factors[i]);
                }
                sums[lane] = low;
                sums[kBlock / 2 + lane] = high;
            }
            for (std::size_t i = 0; i < kBlock; ++i) {
                scores_[first + i] += static_cast<float>(sums[i]) * unit;
            }
        }
    }

    // The blocks' maxima set a floor first, so that few blocks are read row by row.
    template <std::size_t Bytes>
    PK_INLINE void shortlist_all() {
        constexpr std::size_t kLanes = Bytes / sizeof(float);
        using Floats = Vector<float, kLanes>;
        std::fill(scores_ + index_.size, scores_ + index_.padded_size, -INFINITY);
        memory_.peaks.resize(index_.padded_size / kBlock);
        for (std::size_t block = 0; block < memory_.peaks.size(); ++block) {
            const float* scores = scores_ + block * kBlock;
            auto peaks = load<Floats>(scores);
            for (std::size_t i = kLanes; i < kBlock; i += kLanes) {
                peaks = larger(peaks, load<Floats>(scores + i));
            }
            memory_.peaks[block] = lane_max<float, kLanes>(peaks);
        }
        float stripes[kFew];  // the maxima of interleaved blocks
        std::ranges::fill(stripes, -INFINITY);
        for (std::size_t first = 0; first < memory_.peaks.size(); first += kFew) {
            for (std::size_t i = 0; i < std::min(kFew, memory_.peaks.size() - first); ++i) {
                stripes[i] = larger(stripes[i], memory_.peaks[first + i]);
            }
        }
        shortlist_.set_floor(k_ <= kFew / 2 ? std::span<const float>(stripes) : memory_.peaks);
        for (std::size_t block = 0; block < memory_.peaks.size(); ++block) {
            if (memory_.peaks[block] < shortlist_.floor()) continue;
            Hit hits[kBlock];
            const auto first = static_cast<std::uint32_t>(block * kBlock);
            for (std::uint32_t i = 0; i < kBlock; ++i) hits[i] = {scores_[first + i], first + i};
            shortlist_.offer({hits, std::min(kBlock, index_.size - first)});
        }
        shortlist_.tighten();
        std::fill_n(scores_, index_.padded_size, 0.0F);
    }

    // Each listed row's score, at one of its postings, in the order of the lists. At its other
    // postings it reads 0, like an untouched row. The longest list is added as it is read.
    PK_INLINE void gather_touched(float* next) {
        const std::span lists = memory_.lists;
        if (lists.empty()) return;
        const auto length = [](BoundedScan::Cursor list) { return list.end - list.next; };
        std::swap(lists[0], *std::ranges::max_element(lists, {}, length));
        add_postings(lists.subspan(1));
        const float weight = lists[0].weight;
#pragma GCC unroll 4
        for (const auto [row, value] : lists[0].rest())
            *next++ = std::exchange(scores_[row], 0) + weight * value;
        for (const auto list : lists.subspan(1)) {
#pragma GCC unroll 4
            for (const auto [row, value] : list.rest()) *next++ = std::exchange(scores_[row], 0);
        }
    }

    // The row of a posting, counting through all the lists.
    PK_INLINE std::uint32_t row_of_posting(std::size_t at) const {
        const BoundedScan::Cursor* list = memory_.lists.data();
        for (; at >= list->rest().size(); ++list) at -= list->rest().size();
        return list->next[at].row;
    }

    // Rows outside the posting lists score exactly 0, so only the first k of them can place.
    // The maxima of interleaved stripes set a floor, and only stripes that reach it are read again.
    PK_INLINE void shortlist_touched(std::size_t postings) {
        constexpr std::size_t kStripes = kFew / 2;
        const auto scores = memory_.touched.take(round_up(postings, kStripes));
        gather_touched(scores.data());
        std::ranges::fill(scores.subspan(postings), 0);
        float peaks[kStripes] = {};
        for (std::size_t first = 0; first < postings; first += kStripes) {
#pragma GCC unroll 1  // or GCC unrolls it before it would vectorise it
            for (std::size_t i = 0; i < kStripes; ++i)
                peaks[i] = larger(peaks[i], scores[first + i]);
        }
        shortlist_.set_floor(peaks);
        const float least = larger(shortlist_.floor(), FLT_TRUE_MIN);
        for (std::size_t stripe = 0; stripe < kStripes; ++stripe) {
            if (peaks[stripe] < least) continue;
            for (std::size_t at = stripe; at < postings; at += kStripes) {
                if (scores[at] >= least)
                    shortlist_.hits().push_back({scores[at], row_of_posting(at)});
            }
        }
        shortlist_.tighten();
        if (shortlist_.floor() > 0) return;

        // Too few rows score well above 0. Those whose estimate is 0 are no longer told from the
        // untouched, so every listed row is scored exactly.
        std::vector<Hit>& hits = shortlist_.hits();
        for (const Hit hit : hits) scores_[hit.row] = 1;
        const auto list_once = [&](std::uint32_t row) PK_KERNEL {
            if (std::exchange(scores_[row], 1) == 0) hits.push_back({0, row});
        };
        for (const auto list : memory_.lists) {
            for (const auto [row, value] : list.rest()) list_once(row);
        }
        const std::size_t wanted = std::min(hits.size() + k_, index_.size);
        for (std::uint32_t row = 0; hits.size() < wanted; ++row) list_once(index_.places[row]);
        for (const Hit hit : hits) scores_[hit.row] = 0;
    }

    PK_INLINE void rescore(const CleanRows& rows, SparseRow query, std::span<Hit> hits) const {
        for (const Hit hit : hits) __builtin_prefetch(&rows.starts[hit.row]);
        for (const Hit hit : hits) {
            __builtin_prefetch(rows[hit.row].columns);
            __builtin_prefetch(rows[hit.row].values);
            __builtin_prefetch(&rows.scales[hit.row]);
        }
        float* weights = memory_.by_term.data();
        for (std::size_t i = 0; i < query.size; ++i) weights[query.columns[i]] = query.values[i];
        for (Hit& hit : hits) {
            const SparseRow row = rows[hit.row];
            const auto product = [&](std::size_t i) PK_KERNEL {
                return double{weights[row.columns[i]]} * row.values[i];
            };
            double even = row.size % 2 == 0 ? 0 : product(row.size - 1);
            double odd = 0;
            for (std::size_t i = 1; i < row.size; i += 2) {
                even += product(i - 1);
                odd += product(i);
            }
            const double scale = memory_.query.scales[0] * rows.scales[hit.row];
            hit.score = static_cast<float>((even + odd) * scale);
        }
        for (std::size_t i = 0; i < query.size; ++i) weights[query.columns[i]] = 0;
    }

    const CosineIndex& index_;
    std::size_t k_;
    SearchMemory& memory_;
    Shortlist& shortlist_;
    float* scores_;

    // Of the latest query.
    float rounding_ = 0;  // of the floats in its sums
    float margin_ = 0;
    float frequent_norm_ = 0;
};

// If there are fewer than k, the rest are row 0, at 0.
void write(std::span<const Hit> hits, std::size_t k, float* similarities, std::int64_t* ids) {
    for (std::size_t i = 0; i < k; ++i) {
        similarities[i] = i < hits.size() ? hits[i].score : 0;
        ids[i] = i < hits.size() ? hits[i].row : 0;
    }
}

// answer.operator()<Bytes>(search, memory, i), a PK_KERNEL, for each query i.
template <class Answer>
void for_each_query(const CosineIndex& index, const SparseRows& queries, std::size_t k,
                    std::size_t n_added, int jobs, Answer answer) {
    require(queries.width >= index.terms.size(), "the queries have fewer columns than the index");
    require(k <= index.size + n_added, "k is above the row count");
    queries.validate();
    if (k == 0) return;
    const auto bounds = chunk_bounds(
        queries.rows, [&](std::size_t i) { return queries[i].size + index.size / 256; });
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<SearchMemory> memory;
        Search search(index, queries.width, std::min(k, index.size), n_added, *memory);
        vectorized([&]<std::size_t Bytes>() PK_KERNEL {
            for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
                search.set_query(queries[i]);
                answer.template operator()<Bytes>(search, *memory, i);
            }
        });
        memory->clean = true;
    });
}

}  // namespace

void CosineIndex::search(const SparseRows& queries, std::size_t k, int jobs, float* similarities,
                         std::int64_t* ids, const AddedRows* added) const {
    for_each_query(*this, queries, k, added == nullptr ? 0 : added->size(), jobs,
                   [&]<std::size_t Bytes>(Search& search, SearchMemory&, std::size_t i) PK_KERNEL {
                       write(search.best<Bytes>(added, k), k, similarities + i * k, ids + i * k);
                   });
}

// The estimates are good enough to choose the groups by.
void GroupedIndex::search(const SparseRows& queries, std::size_t groups, std::size_t k, int jobs,
                          float* similarities, std::int64_t* ids) const {
    require(groups > 0, "at least one group must be searched");
    for_each_query(
        centroids, queries, groups, 0, jobs,
        [&]<std::size_t Bytes>(Search& search, SearchMemory& memory, std::size_t i) PK_KERNEL {
            memory.members.clear();
            for (const Hit group : best_first(search.shortlist<Bytes>(), groups)) {
                for (auto row = bounds[group.row]; row < bounds[group.row + 1]; ++row) {
                    memory.members.push_back({0, static_cast<std::uint32_t>(row)});
                }
            }
            write(search.ranked(members, memory.members, k), k, similarities + i * k, ids + i * k);
        });
}

}  // namespace pk
