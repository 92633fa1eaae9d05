// What every segmenter does: cut text into tokens that cover it, and keep the user's words whole.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/common/threads.hpp"
#include "core/text/dictionary.hpp"
#include "core/text/units.hpp"

namespace pk {

// Token i of a text is [ends[i - 1], ends[i]), and the first begins at 0.
using TokenEnds = std::span<const std::uint32_t>;

// Units [first, last) that must come out as one token.
struct FixedWord {
    std::size_t first, last;
};

// Groups units into tokens. This is the part that differs from one segmenter to the next.
class Tagger {
  public:
    virtual ~Tagger() = default;

    // Sets is_last[i] to 1 if unit i ends a token, else to 0. A gap is a token of its own, unless
    // it is inside one of `fixed`, which are in order and do not overlap.
    virtual void tag(Units units, std::span<const FixedWord> fixed,
                     std::span<std::uint8_t> is_last) const = 0;

    // Whether the tagger learnt from this word.
    virtual bool knows(std::span<const Char> /*word*/) const { return false; }

    // How likely it is that these units are one token, given that the tagger made them one.
    virtual double confidence(std::span<const Symbol> /*symbols*/, FixedWord /*word*/) const {
        return 1;
    }
};

// For text that is already cut: a token is whatever stands between gaps.
std::shared_ptr<const Tagger> whitespace_tagger();

struct CutMemory {
    Buffer<Char> chars;
    UnitSplitter units;
    std::vector<FixedWord> fixed;
    Buffer<std::uint8_t> is_last;
    Buffer<std::uint32_t> ends;
};

// The units of some texts, end to end.
struct CorpusUnits {
    Owned<Symbol> symbols;
    Owned<std::uint32_t> ends;   // in the characters of the unit's own text
    Owned<std::int64_t> counts;  // of each text
};

class Segmenter {
  public:
    Segmenter(const Tables& tables, std::shared_ptr<const Tagger> tagger, const Tables& user_words);

    const CharacterTable& characters() const { return characters_; }

    // Results live in `memory`.
    TokenEnds cut(std::span<const Char> chars, CutMemory& memory) const;
    TokenEnds cut(Text text, CutMemory& memory) const {
        return cut(characters_.fold(text, memory.chars), memory);
    }

    WordList folded(const std::vector<Text>& words) const {
        WordList list;
        list.add(characters_, words);
        return list;
    }

    // The tables of a dictionary that holds the present user words and these.
    Tables add_user_words(const std::vector<Text>& words) const;

    // Whether it is a user word, or one that the tagger learnt from.
    bool knows(Text word) const;

    // For the token at [start, end) of the text; see Tagger::confidence.
    double confidence(Text text, std::size_t start, std::size_t end) const;

    // For training.
    CorpusUnits units(const std::vector<Text>& texts) const;

  private:
    void find_user_words(Units units, std::vector<FixedWord>& found) const;

    CharacterTable characters_;
    std::shared_ptr<const Tagger> tagger_;
    std::optional<Dictionary> user_words_;
};

// Cuts texts in the background, so the caller can turn one chunk into strings meanwhile.
class BatchCutter {
  public:
    BatchCutter(const Segmenter& segmenter, std::vector<Text> texts, int jobs);

    // Waits for the next chunk and returns how many texts are ready in all.
    std::size_t advance();
    // For a text of the latest chunk.
    TokenEnds ends(std::size_t text) const;

  private:
    struct Chunk {
        std::vector<std::uint32_t> ends;
        std::vector<std::size_t> starts{0};
    };

    std::vector<Text> texts_;
    std::vector<std::size_t> bounds_;
    std::vector<Chunk> chunks_;
    std::size_t ready_ = 0;
    Tasks tasks_;  // last, so that it stops before the rest is destroyed
};

}  // namespace pk
