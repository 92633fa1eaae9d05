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

    // The "word_ends", and the "columns", "starts" and "ends" of every occurrence of a known term.
    Tables locate(const Document& document) const;

    // Each column's "keys" and "idf".
    Tables columns() const;

  private:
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
