// A trained CRF of parts of speech, as look-up tables. Each word is looked up once.
//
// A row is one byte a tag, padded to whole vectors. A word's record names three patterns: the word
// itself, if it is common; its usage, which is the tags that it had in training; and its listing,
// which is its tag in a dictionary. With the tags n, v and vn, the rows of 发展 might be:
//
//     table             speaks about     n    v   vn
//     word_weights      the word before  4   -2    0
//                       the word       -20   15   18
//                       the word after   9   -3   -6
//     usage_weights     five words, from two before to two after
//     listing_weights   the word
//
// A common word's own row takes in its affixes' weights. Any other word looks those up. The usual
// tags of two words in a row, by "usual_tags" of their usages, choose rows of "pair_weights" for
// both. The words that have several tags are numbered first, and each of those has a row of
// "context_weights" for each usual tag before it and after it.
//
// A word's emissions are the sum of what all the rows say about it.
#pragma once

#include <array>
#include <vector>

#include "core/common/perfect_hash.hpp"
#include "core/segment/segmenter.hpp"

namespace pk {

// What the trainer must agree with. Model files depend on these.
namespace pos_layout {

inline constexpr std::size_t kLanes = 16;  // a row's size is a multiple of this
inline constexpr std::size_t kAffixes = 6;

}  // namespace pos_layout

// A word's patterns, as their numbers. 0 is none, and the rows of word 0 are all zeros.
struct PosPatterns {
    using Stored = std::uint16_t;
    std::uint16_t word, usage, listing;
};

// For each word, its own key and then its affixes'.
Owned<std::uint64_t> pos_keys(const CharacterTable& characters, const std::vector<Text>& words);

// The hash tables "words" and "affixes". Affix i has row i of "affix_weights".
Tables build_pos_maps(std::span<const std::uint64_t> word_keys,
                      std::span<const PosPatterns> patterns,
                      std::span<const std::uint64_t> affix_keys);

class PosTagger {
  public:
    using Tag = std::uint8_t;
    using Tags = std::span<const Tag>;

    struct Word {
        Span span;
        std::uint32_t token;
        PosPatterns patterns;
    };

    // A tag that may yet be on the best path, and the score of the best path to it.
    struct Survivor {
        std::int16_t score;
        Tag tag;
    };

    struct Memory {
        CutMemory cut;
        Buffer<Word> words;
        Buffer<Tag> tags;
        std::vector<Survivor> survivors;
        std::vector<std::uint32_t> survivor_starts;
    };

    struct Tagged {
        TokenEnds ends;
        Tags tags;
    };

    PosTagger(const Segmenter& segmenter, const Tables& tables, std::size_t n_tags);

    // Results live in `memory`. White space gets the table "space_tag", and is no one's neighbour.
    Tagged tag(Text text, Memory& memory) const;
    Tags tag(Text text, TokenEnds ends, Memory& memory) const;
    Tags tag(const std::vector<Text>& words, Memory& memory) const;

    struct WordRecord {
        std::uint16_t fingerprint;
        PosPatterns patterns;
    };

    struct AffixRecord {
        std::uint32_t fingerprint, row;
    };

  private:
    using Rows = std::span<const std::int8_t>;

    Tags tag(std::span<const Char> chars, TokenEnds ends, Memory& memory) const;
    std::span<const Word> look_up(std::span<const Char> chars, TokenEnds ends,
                                  Memory& memory) const;
    std::array<const std::int8_t*, 2> contexts_of(const Word* word) const;
    void score(const Word* word, std::int16_t* scores) const;
    void score(const Char* chars, std::span<const Word> words, std::int16_t* emissions) const;
    void decode(const Char* chars, std::span<const Word> words, Memory& memory, Tag* tags) const;
    void trace_back(std::span<const Word> words, Tag next, Memory& memory, Tag* tags) const;

    const Segmenter& segmenter_;
    std::size_t n_tags_, stride_;
    StaticMap<WordRecord> words_;
    StaticMap<AffixRecord> affixes_;
    Rows word_weights_, usage_weights_, listing_weights_, affix_weights_, pair_weights_;
    Rows context_weights_;
    std::span<const std::uint16_t> context_numbers_;  // [word][before or after][usual tag]
    std::span<const Tag> usual_tags_;
    std::span<const std::uint16_t> pair_numbers_;
    std::span<const std::int8_t> given_transitions_;  // (tags + 1)²; the last is the text's edge
    Tag space_tag_;
    AlignedVector<std::int16_t> transitions_;  // the same in padded rows, without the end
    AlignedVector<std::int16_t> margins_;  // [best][other]: how far behind `other` may still win
};

}  // namespace pk
