#include "core/neighbors/similar_pairs.hpp"

#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/common/chunks.hpp"
#include "core/common/scratch.hpp"
#include "core/common/threads.hpp"
#include "core/neighbors/shortlist.hpp"

namespace pk {
namespace {

constexpr double kSlack = 1e-4;  // bounds are floats, so they are given this share of the threshold
constexpr std::size_t kMostPairs = 250'000'000;  // 2 GB

// One of a row's rarest terms.
struct Prefix {
    std::uint32_t row;
    std::int32_t column;
    float value;
    float length, rest;  // |x≥j| and |x>j|
};

// One bit for each term. A row can gain nothing from the query's terms whose bits it lacks.
struct Signature {
    static constexpr std::size_t kWords = 4;
    std::uint64_t words[kWords] = {};

    static std::uint32_t bit_of(std::int32_t column) {
        return static_cast<std::uint32_t>(column) * 0x9E3779B1U >> 24;
    }
    void add(std::int32_t column) {
        words[bit_of(column) / 64] |= std::uint64_t{1} << bit_of(column) % 64;
    }
    bool may_have(std::int32_t column) const {
        return (words[bit_of(column) / 64] >> bit_of(column) % 64 & 1) != 0;
    }
};

struct PairMemory {
    std::vector<std::pair<std::uint64_t, float>> ordered;  // a row's terms, rarest first
    std::vector<Prefix> prefix;
    std::vector<std::uint32_t> candidates;
    std::vector<float> by_term;  // zeros between queries
    std::vector<Hit> hits;
};

class PrefixIndex {
  public:
    PrefixIndex(const CleanRows& queries, const CleanRows& rows, const PairSearch& search)
        : queries_(queries),
          rows_(rows),
          search_(search),
          frequencies_(search.rows.width),
          list_starts_(search.rows.width + 1),
          signatures_(search.rows.rows),
          threshold_(static_cast<float>(search.threshold * (1 - kSlack))),
          longest_row_(longest_of(rows)) {
        for (const std::int32_t column : rows.columns) ++frequencies_[column];
        const float least_length = threshold_ / longest_of(queries);
        PairMemory memory;
        std::vector<Prefix> all;
        for (std::uint32_t row = 0; row < search.rows.rows; ++row) {
            if (row % 256 == 0) poll_interrupt();
            find_prefix(rows, row, least_length, memory);
            all.insert(all.end(), memory.prefix.begin(), memory.prefix.end());
            for (const std::int32_t column : std::span(rows[row].columns, rows[row].size))
                signatures_[row].add(column);
        }
        for (const Prefix& each : all) ++list_starts_[each.column];
        std::partial_sum(list_starts_.begin(), list_starts_.end(), list_starts_.begin());
        lists_.resize(all.size());
        for (const Prefix& each : all) lists_[--list_starts_[each.column]] = each;
        for (std::size_t column = 0; column < search.rows.width; ++column) {
            std::ranges::sort(
                std::span(lists_).subspan(list_starts_[column],
                                          list_starts_[column + 1] - list_starts_[column]),
                std::greater{}, &Prefix::length);
        }
    }

    // The result lives in `memory`.
    std::span<const Hit> matches(std::uint32_t query, PairMemory& memory) const {
        find_prefix(queries_, query, threshold_ / longest_row_, memory);
        const std::uint32_t first_row = search_.queries == nullptr ? query + 1 : 0;
        memory.candidates.clear();
        for (const Prefix& own : memory.prefix) {
            for (std::size_t at = list_starts_[own.column]; at < list_starts_[own.column + 1];
                 ++at) {
                const Prefix& other = lists_[at];
                if (own.length * other.length < threshold_) break;
                const float bound = own.value * other.value + own.rest * other.rest;
                if (other.row >= first_row && bound >= threshold_)
                    memory.candidates.push_back(other.row);
            }
        }
        std::erase_if(memory.candidates,
                      [&](std::uint32_t row) { return !may_reach(row, memory); });
        std::ranges::sort(memory.candidates);
        const auto repeats = std::ranges::unique(memory.candidates);
        memory.candidates.erase(repeats.begin(), repeats.end());
        score_candidates(query, memory);
        const auto best = std::span(memory.hits).first(std::min(search_.most, memory.hits.size()));
        std::partial_sort(memory.hits.begin(), memory.hits.begin() + std::ssize(best),
                          memory.hits.end());
        return best;
    }

  private:
    double scale_of(const CleanRows& rows, std::size_t row) const {
        return search_.by_product ? 1 : rows.scales[row];
    }

    float longest_of(const CleanRows& rows) const {
        double longest = search_.by_product ? 0 : 1;
        for (const double scale : rows.scales) {
            if (search_.by_product && scale > 0) longest = std::max(longest, 1 / scale);
        }
        return static_cast<float>(longest);
    }

    // Fills `ordered` and `prefix`.
    void find_prefix(const CleanRows& rows, std::uint32_t id, float least_length,
                     PairMemory& memory) const {
        const SparseRow row = rows[id];
        memory.ordered.clear();
        for (std::size_t k = 0; k < row.size; ++k) {
            const std::uint64_t rarity =
                std::uint64_t{frequencies_[row.columns[k]]} << 32 | row.columns[k];
            memory.ordered.emplace_back(rarity,
                                        static_cast<float>(row.values[k] * scale_of(rows, id)));
        }
        std::ranges::sort(memory.ordered, {}, &std::pair<std::uint64_t, float>::first);
        memory.prefix.clear();
        double squares = 0;
        for (std::size_t k = row.size; k-- > 0;) {
            const auto [rarity, value] = memory.ordered[k];
            const double rest = std::exchange(squares, squares + double{value} * value);
            if (squares < double{least_length} * least_length) continue;
            memory.prefix.push_back({id, static_cast<std::int32_t>(rarity), value,
                                     static_cast<float>(std::sqrt(squares)),
                                     static_cast<float>(std::sqrt(rest))});
        }
    }

    // Whether the query's terms that the row may have are long enough.
    bool may_reach(std::uint32_t row, const PairMemory& memory) const {
        const double length = memory.prefix.back().length;
        const double least = threshold_ / longest_row_;
        double spare = length * length * (1 + kSlack) - least * least;
        for (const auto& [rarity, value] : memory.ordered) {
            spare -= signatures_[row].may_have(static_cast<std::int32_t>(rarity))
                         ? 0
                         : double{value} * value;
            if (spare < 0) return false;
        }
        return true;
    }

    void score_candidates(std::uint32_t id, PairMemory& memory) const {
        memory.hits.clear();
        memory.hits.reserve(memory.candidates.size());  // so that nothing throws below
        memory.by_term.resize(std::max(memory.by_term.size(), search_.rows.width));
        const SparseRow query = queries_[id];
        for (std::size_t k = 0; k < query.size; ++k)
            memory.by_term[query.columns[k]] = query.values[k];
        for (const std::uint32_t candidate : memory.candidates) {
            const SparseRow row = rows_[candidate];
            double sum = 0;
            for (std::size_t k = 0; k < row.size; ++k)
                sum += double{memory.by_term[row.columns[k]]} * row.values[k];
            const auto score =
                static_cast<float>(sum * scale_of(queries_, id) * scale_of(rows_, candidate));
            if (score >= static_cast<float>(search_.threshold))
                memory.hits.push_back({score, candidate});
        }
        for (std::size_t k = 0; k < query.size; ++k) memory.by_term[query.columns[k]] = 0;
    }

    const CleanRows& queries_;
    const CleanRows& rows_;
    const PairSearch& search_;
    std::vector<std::uint32_t> frequencies_;
    std::vector<std::size_t> list_starts_;
    std::vector<Prefix> lists_;
    std::vector<Signature> signatures_;
    float threshold_;
    float longest_row_;
};

}  // namespace

void find_similar_pairs(const PairSearch& search, SimilarPairs& found) {
    require(search.threshold > 0, "the threshold must be above 0");
    const CleanRows rows(search.rows);
    std::optional<CleanRows> others;
    if (search.queries != nullptr) {
        require(search.queries->width == search.rows.width, "the matrices differ in width");
        others.emplace(*search.queries);
    }
    const CleanRows& queries = others ? *others : rows;
    const PrefixIndex index(queries, rows, search);

    const std::size_t n_queries = queries.scales.size();
    const auto bounds = chunk_bounds(n_queries, [&](std::size_t i) { return 4 * queries[i].size; });
    std::vector<std::vector<Hit>> chunks(bounds.size() - 1);
    std::atomic<std::size_t> n_pairs = 0;
    found.starts.assign(n_queries + 1, 0);
    parallel_for(chunks.size(), search.jobs, [&](std::size_t chunk) {
        const Scratch<PairMemory> memory;
        for (auto i = static_cast<std::uint32_t>(bounds[chunk]); i < bounds[chunk + 1]; ++i) {
            const auto hits = index.matches(i, *memory);
            require(
                hits.empty() || (n_pairs += hits.size()) <= kMostPairs,
                "there are over 250 million pairs: raise the threshold, or leave out exact copies");
            chunks[chunk].insert(chunks[chunk].end(), hits.begin(), hits.end());
            found.starts[i + 1] = std::ssize(hits);
        }
    });
    std::partial_sum(found.starts.begin(), found.starts.end(), found.starts.begin());
    for (std::vector<Hit>& chunk : chunks) {
        for (const Hit hit : std::exchange(chunk, {})) {
            found.columns.push_back(static_cast<std::int32_t>(hit.row));
            found.values.push_back(hit.score);
        }
    }
}

}  // namespace pk
