// Finds a lexicon's entries among a text's words, and what negation and degree make of them.
//
// Entries are numbered from 1, and 0 is any other word. The table "roles" has one EntryRole for
// each, and the weights that `score` takes have two rows for each: as it stands, and negated.
//
//     entry   word   flags      degree   weights
//       0            0            0       0     0
//       1     好     kTerm        0       1    -1.5
//       2     很     0            1.5     0     0
//       3     不     kNegator     0       0     0
//
// 很好 mentions entry 1 with plain = 1.5, and scores 1.5. 不好 has reversed = 1, and scores -1.5.
#pragma once

#include <utility>

#include "core/classify/linear_scorer.hpp"
#include "core/text/sentences.hpp"

namespace pk {

// Model files hold these.
struct EntryRole {
    using Stored = std::uint32_t;
    enum Flag : std::uint8_t { kTerm = 1, kNegator = 2, kContrast = 4 };

    std::uint32_t flags;
    float degree;  // what it multiplies a term by, or 0

    bool is(Flag flag) const { return (flags & flag) != 0; }
    bool modifies() const { return degree != 0 || is(kNegator); }
};

// How far negators and degree words act. Model files hold it as the table "reach".
struct ModifierWindow {
    using Stored = std::uint32_t;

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

// Every sentence of some texts, and every mention of a term, in order.
struct Survey {
    struct Sentences {
        std::vector<std::int64_t> texts, starts, ends;
        std::vector<std::uint8_t> opens_paragraph;
    } sentences;
    struct Mentions {
        std::vector<std::int64_t> texts, sentences;
        std::vector<std::int64_t> places;  // among the text's words
        std::vector<std::int64_t> starts, ends;
        std::vector<std::int64_t> terms;  // entries, from 0
        std::vector<float> plain, reversed;
    } mentions;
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
    // Entry i + 1 is words[i], and has roles[i].
    static Tables build(const Segmenter& segmenter, const std::vector<Text>& words,
                        std::vector<EntryRole> roles, ModifierWindow window);

    Matcher(const Segmenter& segmenter, const Tables& tables);

    // With entry 0.
    std::size_t entries() const { return roles_.size(); }

    // The folded text and the segmenter's words, which live in `memory`.
    CutText cut(Text text, MatchMemory& memory) const;

    // Fills `words`, without white space. An entry is one word even if the segmenter splits it, and
    // a modifier is parted from the entry that the segmenter joined it to.
    void find_words(const CutText& text, MatchMemory& memory) const;

    // texts × width: Σ plain · weights[entry][0] + reversed · weights[entry][1].
    // Unless it is null, `terms` adds its scores of the same words, so that a text is cut once.
    Owned<double> score(const std::vector<Text>& texts, std::span<const float> weights,
                        const LinearScorer* terms, int jobs) const;

    Survey survey(const std::vector<Text>& texts) const;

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
    ModifierWindow window_;
};

std::vector<std::size_t> text_chunks(const std::vector<Text>& texts);

}  // namespace pk
