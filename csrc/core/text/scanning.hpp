// Stepping through folded text. A scanner relies on the zeros after the text to stop it.
#pragma once

#include <string_view>

#include "core/text/characters.hpp"

namespace pk {

using Cursor = const Char*;

inline bool is_digit(Char c) { return c.kind() == Kind::kDigit; }
inline bool is_alphanumeric(Char c) { return c.kind() == Kind::kLetter || is_digit(c); }
inline bool is_any(Char c, std::u32string_view set) {
    bool found = false;  // with no early exit, a constant set compiles to a few comparisons
    for (const char32_t code : set) found |= code == c.code();
    return found;
}

inline bool starts_with(Cursor at, std::u32string_view prefix) {
    return std::ranges::all_of(prefix, [&](char32_t code) { return (at++)->code() == code; });
}

inline Cursor url_end(Cursor at) {
    const Cursor start = at;
    int open_brackets = 0;
    for (; is_alphanumeric(*at) || is_any(*at, U"-._~:/?#@!$&*+,;=%'|()[]"); ++at) {
        open_brackets +=
            static_cast<int>(is_any(*at, U"([")) - static_cast<int>(is_any(*at, U")]"));
        if (open_brackets < 0) break;
    }
    while (at > start && is_any(at[-1], U".,;:!?'([")) --at;  // these belong to the sentence
    return at;
}

}  // namespace pk
