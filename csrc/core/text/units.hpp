// A unit is the least that a segmenter may cut out: a character with its marks, a Latin word, a
// number, a date, a time, a URL, an emoji sequence or a run of white space.
#pragma once

#include "core/text/characters.hpp"

namespace pk {

// What stands for a unit in a model: its character, or one of the classes below. The classes take
// the codes of control characters, and the commonest code points stay themselves.
using Symbol = std::uint16_t;

enum SymbolClass : std::uint8_t {
    kGap,  // white space, and the edges of the text
    kOtherUnit,
    kRareHan,
    kLatinLetter,
    kLatinWord,
    kEmojiUnit,
    kNumber,
    kShortNumber,  // up to two digits: a month, a day
    kFourDigits,   // a year
    kSymbolClasses,
};

struct Units {
    std::span<const Char> chars;
    std::span<const Symbol> symbols;      // kMargin gaps stand on each side
    std::span<const std::uint32_t> ends;  // in characters

    static constexpr std::size_t kMargin = 8;
};

class UnitSplitter {
  public:
    // `chars` comes from CharacterTable::fold. The result lasts until the next call.
    Units split(std::span<const Char> chars, UnitRules rules);

  private:
    Buffer<Symbol> symbols_;
    Buffer<std::uint32_t> ends_;
};

}  // namespace pk
