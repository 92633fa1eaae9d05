// Where sentences and paragraphs end.
#pragma once

#include <string_view>
#include <vector>

#include "core/text/characters.hpp"

namespace pk {

struct Sentence {
    Span span;  // without the white space around it
    bool opens_paragraph;
};

// A sentence ends with a run of final marks and closing quotes, or at a line break, which also
// ends its paragraph. A full stop counts only before white space. `chars` are folded.
inline void split_sentences(std::span<const Char> chars, std::vector<Sentence>& sentences) {
    const auto size = static_cast<std::uint32_t>(chars.size());
    const auto is_any = [&](std::uint32_t at, std::u32string_view marks) {
        return marks.find(chars[at].code()) != std::u32string_view::npos;
    };
    const auto is_space = [&](std::uint32_t at) { return chars[at].kind() == Kind::kSpace; };
    const auto breaks_line = [&](std::uint32_t at) { return is_any(at, U"\n\r\u2028\u2029"); };
    const auto is_final = [&](std::uint32_t at) {
        return is_any(at, U"。!?;…") ||
               (chars[at].code() == '.' && (at + 1 == size || is_space(at + 1)));
    };
    sentences.clear();
    bool opens = true;
    for (std::uint32_t at = 0; at < size;) {
        if (is_space(at)) {
            opens = breaks_line(at++) || opens;
            continue;
        }
        const std::uint32_t start = at;
        while (at < size && (chars[at].kind() == Kind::kHan || !(is_final(at) || breaks_line(at))))
            ++at;
        while (at < size && is_any(at, U"。!?;….”’」』)")) ++at;
        std::uint32_t end = at;
        while (end > start + 1 && is_space(end - 1)) --end;
        sentences.push_back({{start, end = std::max(end, start + 1)}, opens});
        at = std::max(at, end);
        opens = false;
    }
}

inline std::vector<Sentence> sentences_of(const CharacterTable& characters, Text text) {
    Buffer<Char> buffer;
    std::vector<Sentence> sentences;
    split_sentences(characters.fold(text, buffer), sentences);
    return sentences;
}

}  // namespace pk
