// What every segmenter does: cut text into tokens that cover it, and keep the user's words whole.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/common/threads.hpp"
#include "core/segment/user_words.hpp"

namespace pk {

// Token i of a text is [ends[i - 1], ends[i]), and the first begins at 0.
using TokenEnds = std::span<const std::uint32_t>;

// For text that is already cut: a token is whatever stands between gaps.
std::shared_ptr<const Tagger> whitespace_tagger();

struct CutMemory {
    Buffer<Char> chars;
    UnitSplitter units;
    UserWords::Memory user_words;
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
    Tables add_user_words(const std::vector<Text>& words, bool force) const;

    // Whether it is a user word, or one that the tagger learnt from.
    bool knows(Text word) const;

    // For the token at [start, end) of the text; see Tagger::confidence.
    double confidence(Text text, std::size_t start, std::size_t end) const;

    // For training.
    CorpusUnits units(const std::vector<Text>& texts) const;

  private:
    Units split(Text text, CutMemory& memory) const {
        return memory.units.split(characters_.fold(text, memory.chars), characters_.unit_rules());
    }

    CharacterTable characters_;
    std::shared_ptr<const Tagger> tagger_;
    std::optional<UserWords> user_words_;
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
