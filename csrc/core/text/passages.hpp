// A long text is read a passage at a time, so that working memory does not grow with it.
//
// Passages overlap. Each answers only for what begins in its own stretch, and the margins give that
// the context that it has in the whole text. With stretches of 10 and margins of 2:
//
//   passage 0 reads [0, 12) and owns [0, 10)
//   passage 1 reads [8, 22) and owns [10, 20)
#pragma once

#include "core/text/characters.hpp"

namespace pk {

struct Passage {
    static constexpr std::size_t kStretch = 1 << 16;
    static constexpr std::size_t kMargin = 1 << 11;  // twice the longest word of a dictionary

    Text text;
    std::uint32_t offset;  // of `text` in the whole
    Span own;              // in the whole

    // An empty text has one.
    static std::size_t count(Text text) {
        return text.size <= kStretch ? 1 : (text.size + kStretch - 1) / kStretch;
    }

    static Passage whole(Text text) { return {text, 0, {0, UINT32_MAX}}; }

    static Passage of(Text text, std::size_t index) {
        const std::size_t start = index * kStretch;
        const std::size_t first = start - std::min(start, kMargin);
        const std::size_t last = std::min(start + kStretch + kMargin, text.size);
        return {text.part(first, last),
                static_cast<std::uint32_t>(first),
                {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(start + kStretch)}};
    }

    // `place` is in `text`.
    bool owns(std::uint32_t place) const {
        return own.start <= offset + place && offset + place < own.end;
    }
};

}  // namespace pk
