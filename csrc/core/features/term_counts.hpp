// What fitting learns from one pass over a corpus: its terms, and each document's counts of them.
#pragma once

#include "core/features/analyzer.hpp"
#include "core/features/rows.hpp"

namespace pk {

class TermCounts {
  public:
    TermCounts(const Analyzer& analyzer, std::span<const Document> documents, int jobs);

    // For each term, in order of first occurrence: "keys", "document_counts", "flags", and the
    // "text_ends" of its code points in "text".
    Tables terms() const;

    // The corpus as CSR. `choice` gives "columns", each term's column or -1, and each column's
    // "idf".
    Tables matrix(const Tables& choice, Weighting weighting, int jobs) const;

  private:
    // The bags of a run of documents, end to end.
    struct Block {
        std::vector<std::uint32_t> terms;
        std::vector<std::uint32_t> counts;
        std::vector<std::size_t> starts{0};
    };
    // What a block needs only until its terms have numbers.
    struct Unnumbered {
        std::vector<Occurrence> samples;
        std::vector<Char> chars;
    };
    struct Slot {
        std::uint64_t key;
        std::uint32_t term;
        std::uint32_t documents;  // 0 if vacant
    };

    void number_terms(const Unnumbered& found, Block& block);
    Slot& slot_of(std::uint64_t key);
    void grow();

    std::vector<Block> blocks_;
    int slot_bits_ = 10;
    std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << slot_bits_);
    std::vector<std::uint8_t> flags_;
    std::vector<char32_t> text_;
    std::vector<std::int64_t> text_ends_;
};

}  // namespace pk
