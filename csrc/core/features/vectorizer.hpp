// Text to a weighted sparse row, by a fixed vocabulary.
//
// The table "vocabulary" is a perfect hash of 16-byte records, which holds no spelling. If 北京 is
// column 7 with an idf of 2.5, the slot of its key holds {that key, 7, 2.5}. Any other term that
// lands there has another key, and so is unknown. A vacant slot is {0, UINT32_MAX, 0}.
#pragma once

#include "core/features/analyzer.hpp"
#include "core/features/rows.hpp"
#include "core/features/word_vectors.hpp"

namespace pk {

struct VocabularyEntry {
    std::uint64_t key;
    Entry entry;  // the term's column and idf
};

// Of each column.
struct VocabularyColumns {
    Owned<std::uint64_t> keys;
    Owned<float> idf;
};

struct WeighedWord {
    Span span;
    double weight;
};

struct RowMemory {
    AnalysisMemory analysis;
    Buffer<const VocabularyEntry*> probes;
    Buffer<Entry> row;
    Buffer<std::uint32_t> counts;
};

// Word vectors to sum in the same pass over a document, if there are any.
struct VectorSum {
    const WordVectors* vectors = nullptr;
    std::span<float> sum;
};

// What a word weighs beyond its terms.
using WordWeigher = std::function<double(std::span<const Char>)>;

class Vectorizer {
  public:
    // From each column's key and idf.
    static Tables build_vocabulary(std::span<const std::uint64_t> keys, std::span<const float> idf);

    Vectorizer(const Analyzer& analyzer, Weighting weighting, const Tables& vocabulary,
               std::size_t width);

    std::size_t width() const { return width_; }

    // Unsorted. It lives in `memory`.
    std::span<Entry> row(const Document& document, RowMemory& memory, VectorSum dense = {}) const;

    OwnedCsr<float> transform(std::span<const Document> documents, int jobs) const;

    // Shares each of some columns' weights evenly among the characters of its occurrences, and sums
    // them by word. Gives the `top` words that weigh most either way, the heaviest first.
    std::vector<WeighedWord> weigh_words(const Document& document,
                                         std::span<const std::int32_t> columns,
                                         std::span<const double> weights, const WordWeigher& more,
                                         std::size_t top) const;

    VocabularyColumns columns() const;

  private:
    // Each entry holds its term's idf.
    struct KnownTerms {
        std::span<Entry> entries;
        std::span<std::uint32_t> counts;
    };

    KnownTerms known_terms(const Document& document, std::size_t passage, RowMemory& memory,
                           VectorSum dense) const;
    KnownTerms known_terms(const Document& document, RowMemory& memory, VectorSum dense) const;

    // A column beyond the width, which only a damaged table could hold, counts as unknown.
    bool matches(const VocabularyEntry& found, std::uint64_t key) const {
        return static_cast<bool>(static_cast<int>(found.key == key) &
                                 static_cast<int>(found.entry.column < width_));
    }

    const Analyzer& analyzer_;
    Weighting weighting_;
    StaticMap<VocabularyEntry> vocabulary_;
    std::size_t width_;
};

}  // namespace pk
