// Text to a weighted sparse row, by a fixed vocabulary.
#pragma once

#include "core/features/analyzer.hpp"
#include "core/features/rows.hpp"

namespace pk {

struct VocabularyEntry {
    std::uint64_t key;
    Entry entry;  // the term's column and idf
};

struct RowMemory {
    AnalysisMemory analysis;
    Buffer<const VocabularyEntry*> probes;
    Buffer<Entry> row;
    Buffer<std::uint32_t> counts;
};

class Vectorizer {
  public:
    // From each column's "keys" and "idf".
    static Tables build_vocabulary(const Tables& columns);

    Vectorizer(const Analyzer& analyzer, Weighting weighting, const Tables& vocabulary,
               std::size_t width);

    std::size_t width() const { return width_; }

    // Unsorted. It lives in `memory`.
    std::span<Entry> row(const Document& document, RowMemory& memory) const;

    // As CSR.
    Tables transform(std::span<const Document> documents, int jobs) const;

    // Shares each of some "columns"' "weights" evenly among the characters of its occurrences, and
    // sums them by word. Gives the "starts", "ends" and "weights" of the `top` words that weigh
    // most either way, the heaviest first.
    Tables weigh_words(const Document& document, const Tables& terms, std::size_t top) const;

    // Each column's "keys" and "idf".
    Tables columns() const;

  private:
    // Each entry holds its term's idf.
    struct KnownTerms {
        std::span<Entry> entries;
        std::span<std::uint32_t> counts;
    };

    KnownTerms known_terms(const Document& document, std::size_t passage, RowMemory& memory) const;
    KnownTerms known_terms(const Document& document, RowMemory& memory) const;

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
