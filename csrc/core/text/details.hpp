// Personal details, which no model may keep: phone, card and identity numbers, e-mail addresses
// and URLs. Each is replaced by one character that stands for its kind.
#pragma once

#include <string_view>
#include <vector>

#include "core/text/characters.hpp"

namespace pk {

// Model files hold the keys of these. They are noncharacters, which Unicode keeps for such use.
// NOLINTNEXTLINE(performance-enum-size)
enum class Placeholder : char32_t { kPhone = 0xFDD0, kCard, kIdentity, kNumber, kEmail, kUrl };

// "<phone>" for kPhone, and so on; empty if the code is no placeholder.
std::u32string_view placeholder_name(char32_t code);

struct Detail {
    Span span;
    Placeholder kind;
};

// In order. A placeholder's name, written out, is a detail of that kind too. `chars` come from
// CharacterTable::fold. The end of one of `word_ends` parts two numbers as a space would.
void find_details(std::span<const Char> chars, std::span<const std::uint32_t> word_ends,
                  std::vector<Detail>& details);

// A folded text and its words, perhaps with details replaced:
//
//   given      打 1 3 8 1 2 3 4 5 6 7 8 吧
//   chars      打 <phone> 吧
//   word_ends  1  2       3
//   origins    0  1       12  13
struct CutText {
    std::span<const Char> chars;
    std::span<const std::uint32_t> word_ends;
    std::span<const std::uint32_t> origins;  // empty if nothing was replaced

    // Where a place in `chars` was in the given text.
    std::uint32_t origin(std::uint32_t place) const {
        return origins.empty() ? place : origins[place];
    }
};

class Redactor {
  public:
    // Each placeholder is a word. The result lasts until the next call.
    CutText redact(const CutText& given);

  private:
    std::vector<Detail> details_;
    std::vector<Char> chars_;
    std::vector<std::uint32_t> word_ends_;
    std::vector<std::uint32_t> origins_;
};

}  // namespace pk
