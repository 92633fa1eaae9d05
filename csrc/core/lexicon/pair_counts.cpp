#include <numeric>

#include "core/common/chunks.hpp"
#include "core/common/errors.hpp"
#include "core/common/sparse.hpp"
#include "core/lexicon/word_stream.hpp"

namespace pk {
namespace {

// For each word, the stretches of the stream that it occurs with.
class Contexts {
  public:
    Contexts(const SparseRows& texts, std::span<const std::uint8_t> wanted, std::size_t window)
        : frequencies(texts.width), starts_(texts.width + 2) {
        if (window == 0) drop_repeats(texts);
        ids = window == 0 ? distinct_.data() : texts.columns;
        const std::int64_t* bounds = window == 0 ? distinct_starts_.data() : texts.starts;
        const auto for_each = [&](auto use) {
            const auto reach = static_cast<std::int64_t>(window == 0 ? texts.entries : window);
            for (std::size_t text = 0; text < texts.rows; ++text) {
                for (auto at = bounds[text]; at < bounds[text + 1]; ++at) {
                    use(ids[at],
                        Span{static_cast<std::uint32_t>(std::max(bounds[text], at - reach)),
                             static_cast<std::uint32_t>(
                                 std::min(bounds[text + 1], at + reach + 1))});
                }
            }
        };
        for_each([&](std::int32_t word, Span span) {
            frequencies[word] += window == 0 ? 1 : span.end - span.start - 1;
            starts_[word + 2] += wanted[word] != 0 ? 1 : 0;
        });
        require(frequencies.empty() || std::ranges::max(frequencies) < INT32_MAX / 2,
                "a count would pass a billion: count in shards");
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        spans_.resize(starts_.back());
        for_each([&](std::int32_t word, Span span) {
            if (wanted[word] != 0) spans_[starts_[word + 1]++] = span;
        });
    }

    std::span<const Span> operator[](std::size_t word) const {
        return std::span(spans_).subspan(starts_[word], starts_[word + 1] - starts_[word]);
    }

    const std::int32_t* ids;
    std::vector<std::int64_t> frequencies;

  private:
    void drop_repeats(const SparseRows& texts) {
        std::vector<std::size_t> seen_in(texts.width, SIZE_MAX);
        distinct_.reserve(texts.entries);
        for (std::size_t text = 0; text < texts.rows; ++text) {
            for (const std::int32_t word : std::span(texts[text].columns, texts[text].size)) {
                if (std::exchange(seen_in[word], text) != text) distinct_.push_back(word);
            }
            distinct_starts_.push_back(std::ssize(distinct_));
        }
    }

    AlignedVector<std::int32_t> distinct_;
    std::vector<std::int64_t> distinct_starts_{0};
    std::vector<std::size_t> starts_;
    AlignedVector<Span> spans_;
};

struct Memory {
    std::vector<std::int32_t> counts, touched;
};

}  // namespace

// One word's row at a time, so that the only pairs in memory are those that are kept.
Tables count_pairs(const Tables& stream, std::size_t window, std::size_t min_count, int jobs) {
    const auto ids = table<std::int32_t>(stream, "ids");
    const auto starts = table<std::int64_t>(stream, "starts");
    const auto rows = table<std::uint8_t>(stream, "rows");
    const auto columns = table<std::uint8_t>(stream, "columns", rows.size());
    require_intact(!starts.empty() && ids.size() < INT32_MAX && window < INT32_MAX, "starts");
    const SparseRows texts{starts.data(),     ids.data(),  nullptr,
                           starts.size() - 1, rows.size(), ids.size()};
    texts.validate();
    Contexts contexts(texts, rows, window);

    const auto bounds =
        chunk_bounds(rows.size(), [&](std::size_t word) { return contexts[word].size(); });
    std::vector<std::vector<std::pair<std::int32_t, std::int32_t>>> blocks(bounds.size() - 1);
    std::vector<std::int64_t> indptr(rows.size() + 1);
    parallel_for(blocks.size(), jobs, [&](std::size_t chunk) {
        const Scratch<Memory> memory;
        memory->counts.assign(rows.size(), 0);
        memory->touched.resize(rows.size() + 1);
        std::int32_t* counts = memory->counts.data();
        std::int32_t* touched = memory->touched.data();
        auto& block = blocks[chunk];
        for (std::size_t word = bounds[chunk]; word < bounds[chunk + 1]; ++word) {
            const auto spans = contexts[word];
            std::size_t found = 0;
            for (std::size_t k = 0; k < spans.size(); ++k) {
                if (k % 1024 == 1023) poll_interrupt();
                __builtin_prefetch(contexts.ids + spans[std::min(k + 8, spans.size() - 1)].start);
                for (std::uint32_t at = spans[k].start; at < spans[k].end; ++at) {
                    const std::int32_t other = touched[found] = contexts.ids[at];
                    found += static_cast<std::size_t>(counts[other]++ == 0);
                }
            }
            if (window > 0)
                counts[word] -= static_cast<std::int32_t>(spans.size());  // each place with itself
            for (const std::int32_t other : std::span(touched, found)) {
                const std::int32_t count = std::exchange(counts[other], 0);
                if (std::cmp_less(count, min_count) || columns[other] == 0) continue;
                block.emplace_back(other, count);
                ++indptr[word + 1];
            }
        }
        block.shrink_to_fit();
    });

    std::partial_sum(indptr.begin(), indptr.end(), indptr.begin());
    Tables result{{"frequencies", to_array(std::move(contexts.frequencies))}};
    auto* indices = add_table<std::int32_t>(result, "indices", indptr.back());
    auto* data = add_table<std::int32_t>(result, "data", indptr.back());
    for (auto& block : blocks) {
        for (const auto& [other, count] : std::exchange(block, {})) {
            *indices++ = other;
            *data++ = count;
        }
    }
    result["indptr"] = to_array(std::move(indptr));
    return result;
}

}  // namespace pk
