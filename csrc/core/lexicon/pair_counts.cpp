#include <cstdlib>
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

    template <class Use>
    void for_each_neighbor(std::size_t word, Use use) const {
        const auto spans = (*this)[word];
        for (std::size_t k = 0; k < spans.size(); ++k) {
            if (k % 1024 == 0) poll_interrupt();
            const Span ahead = spans[std::min(k + 8, spans.size() - 1)];
            __builtin_prefetch(ids + ahead.start);
            __builtin_prefetch(ids + ahead.end);
            const Span span = spans[k];
            for (const std::int32_t other : std::span(ids + span.start, ids + span.end)) use(other);
        }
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

// Grows by realloc, which moves pages where a vector would hold two copies.
class GrowingTable {
  public:
    void append(std::span<const std::int32_t> more) {
        const std::size_t size = size_ + more.size();
        if (size >= capacity_) {
            capacity_ = size + size / 2 + 1;
            std::int32_t* old = values_.release();
            void* grown = std::realloc(old, capacity_ * sizeof(std::int32_t));
            values_.reset(grown != nullptr ? static_cast<std::int32_t*>(grown) : old);
            if (grown == nullptr) throw std::bad_alloc();
        }
        std::ranges::copy(more, values_.get() + std::exchange(size_, size));
    }

    Owned<std::int32_t> finish() {
        std::int32_t* values = values_.get();
        return {values, size_, std::move(values_)};
    }

  private:
    std::unique_ptr<std::int32_t, void (*)(void*)> values_{nullptr, std::free};
    std::size_t size_ = 0, capacity_ = 0;
};

struct Block {
    std::vector<std::int32_t> indices, data;
};

}  // namespace

// One word's row at a time, so that the only pairs in memory are those that are kept.
PairCounts count_pairs(const PairProblem& problem, int jobs) {
    const auto ids = problem.ids;
    const auto starts = problem.starts;
    const auto rows = problem.rows;
    const std::size_t window = problem.window;
    require(rows.size() == problem.columns.size(), "rows and columns must have a byte a word");
    require(!starts.empty() && ids.size() < INT32_MAX && window < INT32_MAX,
            "the texts may hold at most 2 billion words: count in shards");
    const SparseRows texts{starts.data(),     ids.data(),  nullptr,
                           starts.size() - 1, rows.size(), ids.size()};
    texts.validate();
    Contexts contexts(texts, rows, window);

    const auto bounds =
        chunk_bounds(rows.size(), [&](std::size_t word) { return contexts[word].size(); });
    std::vector<std::int64_t> indptr(rows.size() + 1);
    const auto count_chunk = [&](std::size_t chunk, Block& block) {
        const Scratch<Memory> memory;
        memory->counts.assign(rows.size(), 0);
        memory->touched.resize(rows.size() + 1);
        std::int32_t* counts = memory->counts.data();
        std::int32_t* touched = memory->touched.data();
        block.indices.clear();
        block.data.clear();
        for (std::size_t word = bounds[chunk]; word < bounds[chunk + 1]; ++word) {
            const auto spans = contexts[word];
            std::size_t found = 0;
            const auto list_if = [&](std::int32_t other, bool is_new) {
                touched[found] = other;
                found += static_cast<std::size_t>(is_new);
            };
            // For a common word, reading all the counts is quicker than listing them as they come.
            if (spans.size() > rows.size() / 32) {
                contexts.for_each_neighbor(word, [=](std::int32_t other) { ++counts[other]; });
                for (std::int32_t other = 0; other < std::ssize(rows); ++other) {
                    list_if(other, counts[other] != 0);
                }
            } else {
                contexts.for_each_neighbor(
                    word, [&](std::int32_t other) { list_if(other, counts[other]++ == 0); });
            }
            if (window > 0)
                counts[word] -= static_cast<std::int32_t>(spans.size());  // each place with itself
            for (const std::int32_t other : std::span(touched, found)) {
                const std::int32_t count = std::exchange(counts[other], 0);
                if (std::cmp_less(count, problem.min_count) || problem.columns[other] == 0)
                    continue;
                block.indices.push_back(other);
                block.data.push_back(count);
                ++indptr[word + 1];
            }
        }
    };

    GrowingTable indices, data;
    std::vector<Block> blocks(jobs == 1 ? 1 : 8 * std::min<std::size_t>(jobs, 256));
    for (std::size_t first = 0; first + 1 < bounds.size(); first += blocks.size()) {
        const std::size_t count = std::min(blocks.size(), bounds.size() - 1 - first);
        parallel_for(count, jobs, [&](std::size_t k) { count_chunk(first + k, blocks[k]); });
        for (const Block& block : std::span(blocks).first(count)) {
            indices.append(block.indices);
            data.append(block.data);
        }
    }
    std::partial_sum(indptr.begin(), indptr.end(), indptr.begin());
    return {{to_array(std::move(indptr)), indices.finish(), data.finish()},
            to_array(std::move(contexts.frequencies))};
}

}  // namespace pk
