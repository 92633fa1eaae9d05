#include <algorithm>
#include <cmath>
#include <utility>

#include "core/common/chunks.hpp"
#include "core/common/scratch.hpp"
#include "core/common/simd.hpp"
#include "core/common/threads.hpp"
#include "core/neighbors/cosine_index.hpp"

namespace pk {
namespace {

constexpr std::size_t kBlock = CosineIndex::kBlock;
constexpr std::size_t kGroup = 8;  // dense columns summed in 16 bits before they join the floats

struct Hit {
    float score;
    std::uint32_t row;

    bool operator<(const Hit& other) const {
        return score != other.score ? score > other.score : row < other.row;
    }
};

// The rows whose estimated score is within `margin` of the k-th best estimate so far.
class Shortlist {
  public:
    void reset(std::size_t k, float margin) {
        best_.assign(k, -INFINITY);
        hits_.clear();
        margin_ = margin;
        floor_ = -INFINITY;
    }

    float floor() const { return floor_; }

    PK_INLINE void offer(std::size_t row, float score) {
        if (score < floor_) return;
        hits_.push_back({score, static_cast<std::uint32_t>(row)});
        raise(score);
    }

    // Counts a row's score towards the k best without listing the row.
    void raise(float score) {
        if (score <= best_[0]) return;
        std::size_t at = 0;
        for (std::size_t child = 1; child < best_.size(); at = child, child = 2 * at + 1) {
            const std::size_t sibling = std::min(child + 1, best_.size() - 1);
            child = best_[sibling] < best_[child] ? sibling : child;
            if (best_[child] >= score) break;
            best_[at] = best_[child];
        }
        best_[at] = score;
        floor_ = std::max(floor_, best_[0] - margin_);
    }

    // Forgets the rows but keeps the floor, before the same rows are offered in earnest.
    void restart() { std::ranges::fill(best_, -INFINITY); }

    std::vector<Hit>& finish() {
        std::erase_if(hits_, [this](Hit hit) { return hit.score < floor_; });
        return hits_;
    }

  private:
    std::vector<float> best_;  // a heap with the least on top
    std::vector<Hit> hits_;
    float margin_ = 0;
    float floor_ = 0;
};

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
    Shortlist shortlist;
};

class Search {
  public:
    Search(const CosineIndex& index, std::size_t width, std::size_t k, SearchMemory& memory)
        : index_(index), k_(k), memory_(memory), shortlist_(memory.shortlist) {
        if (!std::exchange(memory.clean, false)) memory.by_term = memory.by_row = {};
        memory.by_term.resize(std::max(memory.by_term.size(), width));
        memory.by_row.resize(std::max(memory.by_row.size(), index.padded_size));
        scores_ = memory.by_row.data();
    }

    template <std::size_t Bytes>
    PK_INLINE void run(SparseRow given, float* similarities, std::int64_t* ids) {
        memory_.query.clear();
        memory_.query.append(given, memory_.by_term.data());
        const SparseRow query = memory_.query[0];

        const std::size_t postings = add_postings(query);
        if (memory_.dense.empty() && postings < index_.size / 8) {
            shortlist_touched();
        } else {
            add_dense();
            shortlist_all<Bytes>();
        }

        std::vector<Hit>& hits = shortlist_.finish();
        rescore(query, hits);
        std::partial_sort(hits.begin(), hits.begin() + static_cast<std::ptrdiff_t>(k_), hits.end());
        for (std::size_t i = 0; i < k_; ++i) {
            similarities[i] = hits[i].score;
            ids[i] = hits[i].row;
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
        const auto negative = std::ranges::partition(terms, [](auto t) { return t.weight > 0; });
        for (auto part :
             {terms.first(terms.size() - negative.size()), terms.last(negative.size())}) {
            for (; part.size() >= kGroup; part = part.subspan(kGroup))
                add_group<kGroup>(part.data());
            switch (part.size()) {
                case 7:
                    add_group<7>(part.data());
                    break;
                case 6:
                    add_group<6>(part.data());
                    break;
                case 5:
                    add_group<5>(part.data());
                    break;
                case 4:
                    add_group<4>(part.data());
                    break;
                case 3:
                    add_group<3>(part.data());
                    break;
                case 2:
                    add_group<2>(part.data());
                    break;
                case 1:
                    add_group<1>(part.data());
                    break;
                default:
                    break;
            }
        }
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
        for (const float peak : memory_.peaks) shortlist_.raise(peak);
        shortlist_.restart();
        for (std::size_t block = 0; block < memory_.peaks.size(); ++block) {
            if (memory_.peaks[block] < shortlist_.floor()) continue;
            const std::size_t last = std::min(index_.size, (block + 1) * kBlock);
            for (std::size_t row = block * kBlock; row < last; ++row) {
                shortlist_.offer(row, scores_[row]);
            }
        }
        std::fill_n(scores_, index_.padded_size, 0.0F);
    }

    // Rows outside the posting lists score exactly 0, so only the first k of them can place.
    PK_INLINE void shortlist_touched() {
        for (const auto list : memory_.lists) {
            for (const auto [row, value] : list) {
                if (!std::isnan(scores_[row])) shortlist_.offer(row, scores_[row]);
                scores_[row] = NAN;
            }
        }
        for (std::size_t row = 0, zeros = 0; row < index_.size && zeros < k_; ++row) {
            if (std::isnan(scores_[row])) continue;
            shortlist_.offer(row, 0);
            ++zeros;
        }
        for (const auto list : memory_.lists) {
            for (const auto [row, value] : list) scores_[row] = 0;
        }
    }

    PK_INLINE void rescore(SparseRow query, std::span<Hit> hits) const {
        for (const Hit hit : hits) __builtin_prefetch(&index_.rows.starts[hit.row]);
        for (const Hit hit : hits) {
            __builtin_prefetch(index_.rows[hit.row].columns);
            __builtin_prefetch(index_.rows[hit.row].values);
            __builtin_prefetch(&index_.rows.scales[hit.row]);
        }
        float* weights = memory_.by_term.data();
        for (std::size_t i = 0; i < query.size; ++i) weights[query.columns[i]] = query.values[i];
        for (Hit& hit : hits) {
            const SparseRow row = index_.rows[hit.row];
            const auto product = [&](std::size_t i) PK_KERNEL {
                return double{weights[row.columns[i]]} * row.values[i];
            };
            double even = row.size % 2 == 0 ? 0 : product(row.size - 1);
            double odd = 0;
            for (std::size_t i = 1; i < row.size; i += 2) {
                even += product(i - 1);
                odd += product(i);
            }
            const double scale = memory_.query.scales[0] * index_.rows.scales[hit.row];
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

}  // namespace

void CosineIndex::search(const SparseRows& queries, std::size_t k, int jobs, float* similarities,
                         std::int64_t* ids) const {
    require(queries.width >= terms.size(), "the queries have fewer columns than the index");
    require(k <= size, "k is above the row count");
    queries.validate();
    if (k == 0) return;
    const auto bounds =
        chunk_bounds(queries.rows, [&](std::size_t i) { return queries[i].size + size / 256; });
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<SearchMemory> memory;
        Search search(*this, queries.width, k, *memory);
        vectorized([&]<std::size_t Bytes>() PK_KERNEL {
            for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
                search.run<Bytes>(queries[i], similarities + i * k, ids + i * k);
            }
        });
        memory->clean = true;
    });
}

}  // namespace pk
