#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "core/common/chunks.hpp"
#include "core/common/scratch.hpp"
#include "core/common/simd.hpp"
#include "core/common/threads.hpp"
#include "core/neighbors/cosine_index.hpp"
#include "core/neighbors/shortlist.hpp"

namespace pk {
namespace {

constexpr std::size_t kBlock = CosineIndex::kBlock;
constexpr std::size_t kGroup = 8;  // dense columns summed in 16 bits before they join the floats

struct DenseTerm {
    const std::uint8_t* levels;
    float weight;  // the query's value × the column's step
};

struct SearchMemory {
    std::vector<float> by_term;  // zeros between queries
    std::vector<float> by_row;   // likewise
    bool clean = true;           // false if a query was abandoned half way
    CleanRows query;
    std::vector<DenseTerm> dense;
    std::vector<std::span<const CosineIndex::Posting>> lists;
    std::vector<float> peaks;
    Buffer<float> touched;
    std::vector<Hit> members;
    Shortlist shortlist;
};

PK_INLINE std::span<Hit> best_first(std::span<Hit> hits, std::size_t k) {
    const auto best = hits.first(std::min(k, hits.size()));
    std::partial_sort(hits.begin(), best.end(), hits.end());
    return best;
}

class Search {
  public:
    Search(const CosineIndex& index, std::size_t width, std::size_t k, SearchMemory& memory)
        : index_(index), k_(k), memory_(memory), shortlist_(memory.shortlist) {
        if (!std::exchange(memory.clean, false)) memory.by_term = memory.by_row = {};
        memory.by_term.resize(std::max(memory.by_term.size(), width));
        memory.by_row.resize(std::max(memory.by_row.size(), index.padded_size));
        scores_ = memory.by_row.data();
    }

    // The rows that may be among the k best, with estimates of their scores.
    template <std::size_t Bytes>
    PK_INLINE std::vector<Hit>& shortlist(SparseRow given) {
        memory_.query.clear();
        memory_.query.append(given, memory_.by_term.data());
        const std::size_t postings = add_postings(memory_.query[0]);
        if (memory_.dense.empty() && postings < index_.size / 8) {
            shortlist_touched(postings);
        } else {
            add_dense();
            shortlist_all<Bytes>();
        }
        return shortlist_.hits();
    }

    // Writes the k best of these rows, by their exact scores for the latest query.
    PK_INLINE void finish(const CleanRows& rows, std::span<Hit> hits, std::size_t k,
                          float* similarities, std::int64_t* ids) const {
        rescore(rows, memory_.query[0], hits);
        hits = best_first(hits, k);
        for (std::size_t i = 0; i < k; ++i) {
            similarities[i] = i < hits.size() ? hits[i].score : 0;
            ids[i] = i < hits.size() ? hits[i].row : 0;
        }
    }

  private:
    PK_INLINE const CosineIndex::Term& term_of(std::size_t column) const {
        static constexpr CosineIndex::Term kAbsent;
        return column < index_.terms.size() ? index_.terms[column] : kAbsent;
    }

    // Adds the rare terms' products, sets the frequent terms aside, and bounds the error to come.
    PK_INLINE std::size_t add_postings(SparseRow query) {
        const auto unit_value = [&](std::size_t i) PK_KERNEL {
            return static_cast<float>(query.values[i] * memory_.query.scales[0]);
        };
        memory_.dense.clear();
        memory_.lists.clear();
        for (std::size_t i = 0; i < query.size; ++i) {
            __builtin_prefetch(&term_of(query.columns[i]));
        }
        float weights = 0;
        for (std::size_t i = 0; i < query.size; ++i) {
            const CosineIndex::Term term = term_of(query.columns[i]);
            memory_.lists.emplace_back(index_.postings.data() + (term.step == 0 ? term.start : 0),
                                       term.count);
            __builtin_prefetch(memory_.lists.back().data());
            if (term.step == 0) continue;
            memory_.dense.push_back({&index_.levels[term.start], unit_value(i) * term.step});
            weights += std::abs(memory_.dense.back().weight);
        }
        std::size_t postings = 0;
        for (std::size_t i = 0; i < query.size; ++i) {
            const float weight = unit_value(i);
            for (const auto [row, value] : memory_.lists[i]) scores_[row] += weight * value;
            postings += memory_.lists[i].size();
        }
        // Two rows' errors differ by at most: a step for rounding to levels; what add_group drops;
        // and the rounding of floats, whose partial sums stay within 1.
        const float rounding = static_cast<float>(query.size + 8) * 0x1p-23F;
        shortlist_.reset(k_, weights * (1 + kGroupError) + rounding);
        return postings;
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

    // Rows outside the posting lists score exactly 0, so only the first k of them can place.
    PK_INLINE void shortlist_touched(std::size_t postings) {
        constexpr std::size_t kStripes = kFew / 2;
        const auto scores = memory_.touched.take(round_up(postings, kStripes));
        float* next = scores.data();
        for (const auto list : memory_.lists) {
            // A row that comes again reads 0, like an untouched one.
            for (const auto [row, value] : list) *next++ = std::exchange(scores_[row], 0);
        }
        std::ranges::fill(scores.subspan(postings), 0);
        float peaks[kStripes] = {};
        for (std::size_t first = 0; first < postings; first += kStripes) {
#pragma GCC unroll 1  // or GCC unrolls it before it would vectorise it
            for (std::size_t i = 0; i < kStripes; ++i)
                peaks[i] = larger(peaks[i], scores[first + i]);
        }
        shortlist_.set_floor(peaks);
        const float least = larger(shortlist_.floor(), FLT_TRUE_MIN);
        next = scores.data();
        for (const auto list : memory_.lists) {
            for (const auto [row, value] : list) {
                if (const float score = *next++; score >= least) [[unlikely]] {
                    shortlist_.hits().push_back({score, row});
                }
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
            for (const auto [row, value] : list) list_once(row);
        }
        const std::size_t wanted = std::min(hits.size() + k_, index_.size);
        for (std::uint32_t row = 0; hits.size() < wanted; ++row) list_once(row);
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
};

// answer.operator()<Bytes>(search, memory, i), a PK_KERNEL, for each query i.
template <class Answer>
void for_each_query(const CosineIndex& index, const SparseRows& queries, std::size_t k, int jobs,
                    Answer answer) {
    require(queries.width >= index.terms.size(), "the queries have fewer columns than the index");
    require(k <= index.size, "k is above the row count");
    queries.validate();
    if (k == 0) return;
    const auto bounds = chunk_bounds(
        queries.rows, [&](std::size_t i) { return queries[i].size + index.size / 256; });
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<SearchMemory> memory;
        Search search(index, queries.width, k, *memory);
        vectorized([&]<std::size_t Bytes>() PK_KERNEL {
            for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
                answer.template operator()<Bytes>(search, *memory, i);
            }
        });
        memory->clean = true;
    });
}

}  // namespace

void CosineIndex::search(const SparseRows& queries, std::size_t k, int jobs, float* similarities,
                         std::int64_t* ids) const {
    for_each_query(*this, queries, k, jobs,
                   [&]<std::size_t Bytes>(Search& search, SearchMemory&, std::size_t i) PK_KERNEL {
                       search.finish(rows, search.shortlist<Bytes>(queries[i]), k,
                                     similarities + i * k, ids + i * k);
                   });
}

// The estimates are good enough to choose the groups by.
void GroupedIndex::search(const SparseRows& queries, std::size_t groups, std::size_t k, int jobs,
                          float* similarities, std::int64_t* ids) const {
    require(groups > 0, "at least one group must be searched");
    for_each_query(
        centroids, queries, groups, jobs,
        [&]<std::size_t Bytes>(Search& search, SearchMemory& memory, std::size_t i) PK_KERNEL {
            memory.members.clear();
            for (const Hit group : best_first(search.shortlist<Bytes>(queries[i]), groups)) {
                for (auto row = bounds[group.row]; row < bounds[group.row + 1]; ++row) {
                    memory.members.push_back({0, static_cast<std::uint32_t>(row)});
                }
            }
            search.finish(members, memory.members, k, similarities + i * k, ids + i * k);
        });
}

}  // namespace pk
