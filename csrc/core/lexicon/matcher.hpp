// Finds a lexicon's entries among a text's words, and what negation and degree make of them.
//
// Entries are numbered from 1, and 0 is any other word. The table "roles" has one EntryRole for
// each.
//
//     entry   word        flags      degree
//       0                 0            0
//       1     好          kTerm        0
//       2     价格~高     kTerm        0
//       3     很          0            1.5
//       4     不          kNegator     0
//       5     价格        kSubject     0
//       6     高          kScale       0
//
// 很好 mentions entry 1 with plain = 1.5, and 不好 has reversed = 1. The table "pairs" holds
// {5, 6, 2}, so 价格不高 mentions entry 2, reversed.
#pragma once

#include <utility>

#include "core/segment/segmenter.hpp"
#include "core/text/details.hpp"
#include "core/text/passages.hpp"
#include "core/text/sentences.hpp"

namespace pk {

// Model files hold these.
struct EntryRole {
    using Stored = std::uint32_t;
    enum Flag : std::uint16_t {
        kTerm = 1,
        kNegator = 2,
        kContrast = 4,
        kTrailing = 8,        // a negator that acts on the term just before it: 高兴不起来
        kRhetorical = 16,     // reverses its clause: 难道
        kQuestion = 32,       // 吗
        kBarrier = 64,        // no negator reaches past it: 没见过这么差的
        kDrawnOut = 128,      // a term that may be repeated, or carry a skin tone: 棒棒棒
        kInterjection = 256,  // a term on which no modifier acts, such as an emoji
        kSubject = 512,       // the two halves of a pair
        kScale = 1024,
        kClosing = 2048,  // it is trailing only at the end of a clause: 一点问题都没有
        kOpening = 4096,  // it is a contrast only at the start of one: 很快，就是有点贵
    };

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

// A term whose sign depends on its subject, as entries. Model files hold these, sorted.
struct EntryPair {
    using Stored = std::uint32_t;
    std::uint32_t subject, scale, term;

    auto operator<=>(const EntryPair&) const = default;
};

struct Word {
    Span span;
    std::uint32_t entry;  // from 1, or 0
    bool opens_clause;
};

struct Mention {
    std::uint32_t word, sentence;
    std::uint32_t entry;
    std::uint32_t subject;  // the other word of a pair, or else `word`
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
    std::vector<std::pair<std::uint32_t, std::uint32_t>> paired;  // each scale and its subject
    std::vector<Sentence> sentences;
    std::vector<Mention> mentions;
    bool ends_in_a_turn =
        false;  // 但是 follows the last mention, so the point is in unlisted words
};

class Matcher {
  public:
    // Entry i + 1 is words[i], and has roles[i].
    static Tables build(const Segmenter& segmenter, const std::vector<Text>& words,
                        std::vector<EntryRole> roles, std::vector<EntryPair> pairs,
                        ModifierWindow window);

    Matcher(const Segmenter& segmenter, const Tables& tables);

    // With entry 0.
    std::size_t entries() const { return roles_.size(); }

    // The folded text and the segmenter's words, which live in `memory`.
    CutText cut(Text text, MatchMemory& memory) const;

    // Fills `words`, without white space. An entry is one word even if the segmenter splits it, and
    // a modifier is parted from the entry that the segmenter joined it to.
    void find_words(const CutText& text, MatchMemory& memory) const;

    // Fills all of `memory`, with only the mentions that the passage owns. A text's passages must
    // be read in order. Unless they are wanted, `sentences` may be left empty.
    void read(const Passage& passage, MatchMemory& memory, bool wants_sentences = false) const;

    Survey survey(const std::vector<Text>& texts) const;

    EntryRole role(Word word) const { return roles_[word.entry]; }

    bool is_contrast(Word word) const {
        return role(word).is(EntryRole::kContrast) &&
               (word.opens_clause || !role(word).is(EntryRole::kOpening));
    }

  private:
    // The longest entry that begins at `start` and that `accepts`, or entry 0.
    template <class Accepts>
    Word longest_entry(std::uint32_t start, std::span<const Char> chars, Accepts accepts) const;

    Word drawn_out(Word term, Span word, std::span<const Char> chars) const;
    std::uint32_t pair_of(Word subject, Word scale) const;
    void find_pairs(MatchMemory& memory) const;
    bool is_term(std::span<const Word> words, std::size_t i) const;
    bool trails_term(std::span<const Word> words, std::size_t i) const;
    bool is_asked(std::span<const Word> words, std::size_t i) const;
    bool is_doubted(std::span<const Word> words, std::size_t i) const;
    void drop_repeats(bool opens_text, MatchMemory& memory) const;
    Mention weigh(std::span<const Word> words, std::uint32_t i) const;

    const Segmenter& segmenter_;
    Dictionary entries_;
    std::span<const EntryRole> roles_;
    std::span<const EntryPair> pairs_;
    ModifierWindow window_;
};

std::vector<std::size_t> text_chunks(const std::vector<Text>& texts);

}  // namespace pk
