// Finds a lexicon's entries among a text's words, and what negation and degree make of them.
#pragma once

#include <utility>

#include "core/classify/linear_model.hpp"
#include "core/text/sentences.hpp"

namespace pk {

// Model files hold these.
struct EntryRole {
    enum Flag : std::uint8_t { kTerm = 1, kNegator = 2, kContrast = 4 };

    std::uint32_t flags;
    float degree;  // what it multiplies a term by, or 0

    bool is(Flag flag) const { return (flags & flag) != 0; }
    bool modifies() const { return degree != 0 || is(kNegator); }
};

struct Reach {
    std::uint32_t before;    // words, for negators and degree words
    std::uint32_t after;     // words, for degree words
    std::uint32_t negating;  // words after, for negators
    float decay;             // of a modifier's effect, with each word between
    float contrast;          // taken from the terms before 但是, and given to those after
    std::uint32_t once;      // 1 if only a term's first mention counts
};

struct Word {
    Span span;
    std::uint32_t entry;  // from 1, or 0
    bool opens_clause;
};

struct Mention {
    std::uint32_t word, sentence;
    float plain, reversed;  // how strongly it says the entry, and the opposite
};

struct MatchMemory {
    CutMemory cut;
    Buffer<std::uint8_t> is_end;
    std::vector<std::uint8_t> seen;  // by entry: whether the text has mentioned it
    std::vector<std::uint32_t> seen_entries;
    TokenEnds tokens;  // the segmenter's
    std::vector<Word> words;
    std::vector<Sentence> sentences;
    std::vector<Mention> mentions;
};

class Matcher {
  public:
    // The Dictionary's tables. Entry i + 1 is words[i].
    static Tables build(const Segmenter& segmenter, const std::vector<Text>& words);

    // Also reads "roles", with one for entry 0 too, and "reach".
    Matcher(const Segmenter& segmenter, const Tables& tables);

    // The folded text and the segmenter's words, which live in `memory`.
    CutText cut(Text text, MatchMemory& memory) const;

    // Fills `words`, without white space. An entry is one word even if the segmenter splits it, and
    // a modifier is parted from the entry that the segmenter joined it to.
    void find_words(const CutText& text, MatchMemory& memory) const;

    // "scores", texts × width: Σ plain · weights[entry][0] + reversed · weights[entry][1].
    // Unless it is null, `terms` adds its scores of the same words, so that a text is cut once.
    Tables score(const std::vector<Text>& texts, const Tables& weights, const LinearModel* terms,
                 int jobs) const;

    // Every sentence and mention; see pykernel/features/matcher.py.
    Tables survey(const std::vector<Text>& texts) const;

  private:
    // Fills all of `memory`, with only the mentions that the passage owns. A text's passages must
    // be read in order.
    void read(const Passage& passage, MatchMemory& memory) const;

    Word longest_entry(std::uint32_t start, const std::uint8_t* is_end, std::span<const Char> chars,
                       Word& modifier) const;
    bool is_term(std::span<const Word> words, std::size_t i) const;
    void drop_repeats(bool opens_text, MatchMemory& memory) const;
    Mention weigh(std::span<const Word> words, std::uint32_t i) const;

    const Segmenter& segmenter_;
    Dictionary entries_;
    std::span<const EntryRole> roles_;
    Reach reach_;
};

std::vector<std::size_t> text_chunks(const std::vector<Text>& texts);

}  // namespace pk
