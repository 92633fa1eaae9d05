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

// After a dot: "com" in a.com, or any short ending with a path or a port after it, as in b.ly/c.
inline bool ends_host(Cursor at) {
    constexpr std::u32string_view kCommon[] = {U"com", U"cn", U"net", U"org", U"gov",  U"edu",
                                               U"hk",  U"tw", U"io",  U"xyz", U"info", U"biz"};
    Cursor end = at;
    while (end->kind() == Kind::kLetter) ++end;
    const std::size_t length = end - at;
    if (length < 2 || length > 6 || is_digit(*end)) return false;
    if (end->code() == '/' && is_alphanumeric(end[1])) return true;
    if (end->code() == ':' && is_digit(end[1])) return true;
    return std::ranges::any_of(
        kCommon, [&](auto ending) { return ending.size() == length && starts_with(at, ending); });
}

inline Cursor url_end(Cursor at) {
    const Cursor start = at;
    int open_brackets = 0;
    for (; is_alphanumeric(*at) || is_any(*at, U"-._~:/?#@!$&*+,;=%'|()[]"); ++at) {
        open_brackets +=
            static_cast<int>(is_any(*at, U"([")) - static_cast<int>(is_any(*at, U")]"));
        if (open_brackets < 0) break;
    }
    // In a.com/b，100元 the comma is the sentence's, though once folded it is a URL's too.
    if (at->kind() == Kind::kHan || at->kind() == Kind::kNumeral) {
        Cursor word = at;
        while (word > start && (is_alphanumeric(word[-1]) || is_any(word[-1], U".%:-"))) --word;
        if (word > start && is_any(word[-1], U",;!")) at = word;
    }
    while (at > start && is_any(at[-1], U".,;:!?'([")) --at;  // these belong to the sentence
    return at;
}

}  // namespace pk
