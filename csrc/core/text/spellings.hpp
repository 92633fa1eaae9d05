// Terms as their texts write them.
//
// Folding lets 電腦 meet 电脑, but it also turns the simplified 乾隆 into 干隆. So a term is shown
// with the Chinese characters that most of its texts use. Width and letter case stay folded.
#pragma once

#include "core/text/details.hpp"
#include "core/text/dictionary.hpp"

namespace pk {

// Some texts' characters, end to end, kept until the terms in them have numbers.
class Excerpts {
  public:
    // `cut` was made from `text`. Returns where its characters begin.
    std::uint32_t add(Text text, const CutText& cut);

    // Whether folding changed a Chinese character: of the latest text, or in this span.
    bool latest_has_variants() const { return latest_has_variants_; }
    bool is_variant(Span span) const {
        bool differs = false;
        for (std::uint32_t i = span.start; i < span.end; ++i) differs |= written_[i] != folded_[i];
        return differs;
    }

    // These add a word to the list, with its placeholders' names written out.
    void add_folded(Span span, WordList& list) const { spell(folded_, span, list); }
    void add_written(Span span, WordList& list) const { spell(written_, span, list); }

  private:
    static void spell(const std::vector<char32_t>& codes, Span span, WordList& list);

    std::vector<char32_t> folded_;
    std::vector<char32_t> written_;
    bool latest_has_variants_ = false;
};

class Spellings {
  public:
    // Terms are numbered from 0, as they are added.
    void add_term(const Excerpts& excerpts, Span span);
    // One use of a term, for which Excerpts::is_variant holds.
    void add_variant(std::uint32_t term, const Excerpts& excerpts, Span span);

    const WordList& folded() const { return folded_; }

    // Each term's first variant, where variants are over half of its `uses`; else its folded form.
    WordList usual(std::span<const std::int64_t> uses) const;

  private:
    struct Variant {
        std::uint32_t place;  // in `variants_`
        std::uint32_t uses;
    };

    WordList folded_;
    WordList variants_;
    std::vector<Variant> variant_of_;  // by term
};

}  // namespace pk
