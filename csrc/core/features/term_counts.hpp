// What fitting learns from one pass over a corpus: its terms, and each document's counts of them.
#pragma once

#include "core/common/key_map.hpp"
#include "core/features/analyzer.hpp"
#include "core/features/rows.hpp"
#include "core/text/spellings.hpp"

namespace pk {

// A corpus's terms, in order of first occurrence.
struct CountedTerms {
    Owned<std::uint64_t> keys;
    Owned<std::int64_t> document_counts;
    Owned<std::uint8_t> flags;
    Owned<char32_t> text;  // their spellings, end to end
    Owned<std::int64_t> text_ends;
};

class TermCounts {
  public:
    TermCounts(const Analyzer& analyzer, std::span<const Document> documents, int jobs);

    CountedTerms terms() const;

    // The corpus's rows, given each term's column or -1, and each column's idf.
    OwnedCsr<float> matrix(std::span<const std::int32_t> columns, std::span<const float> idf,
                           Weighting weighting, int jobs) const;

  private:
    // The bags of a run of documents, end to end.
    struct Block {
        std::vector<std::uint32_t> terms;
        std::vector<std::uint32_t> counts;
        std::vector<std::size_t> starts{0};
    };
    // What a block needs only until its terms have numbers.
    struct Unnumbered {
        std::vector<Occurrence> samples;      // one for each of the block's terms
        std::vector<std::uint32_t> variants;  // the samples that folding changed
        Excerpts excerpts;

        void add(const Analysis& analysis, std::span<const std::uint32_t> chosen);
    };
    struct Term {
        std::uint32_t number, documents;
    };

    static void read(const Analyzer& analyzer, const Document& document, AnalysisMemory& memory,
                     Block& block, Unnumbered& found);
    void number_terms(const Unnumbered& found, Block& block);

    std::vector<Block> blocks_;
    KeyMap<Term> known_;
    std::vector<std::uint8_t> flags_;
    Spellings spellings_;
};

}  // namespace pk
