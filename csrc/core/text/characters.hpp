// Text as the kernels read it: folded, so that variants of a character look alike, and classed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/common/scratch.hpp"
#include "core/common/tables.hpp"

namespace pk {

// What 32-bit offsets allow. Most callers keep to a lower limit, which memory sets.
inline constexpr std::size_t kMaxTextLength = std::size_t{1} << 30;

// Borrowed code points of 1, 2 or 4 bytes each, as a Python str stores them.
struct Text {
    const void* data = nullptr;
    std::size_t size = 0;
    int width = 1;

    Text part(std::size_t start, std::size_t end) const {
        return {static_cast<const char*>(data) + start * width, end - start, width};
    }

    // use(a span of the code points, as they are stored)
    template <class Use>
    auto read(Use use) const {
        if (width == 2) return use(std::span(static_cast<const std::uint16_t*>(data), size));
        if (width == 1) return use(std::span(static_cast<const std::uint8_t*>(data), size));
        return use(std::span(static_cast<const std::uint32_t*>(data), size));
    }
};

// The characters [start, end) of a text.
struct Span {
    std::uint32_t start, end;
};

// Model files hold these numbers. The kinds from kSpace on can span several characters.
enum class Kind : std::uint8_t {
    kOther,
    kHan,
    kNumeral,  // 一二三
    kPunctuation,
    kSpace,
    kLetter,  // of an alphabet that puts spaces between words
    kDigit,
    kEmoji,
    kFlagHalf,
    kMark,  // belongs to the character before it
    kJoiner,
};

// What counts as one unit; see units.hpp. A saved segmenter keeps the rules that it learnt under.
enum class UnitRules : std::uint8_t {
    kPlain,     // those of a file with no table "unit_rules"
    kCompound,  // also dates, times, signed numbers, addresses with no scheme, and rows of dots
};

struct Char {
    static constexpr std::uint32_t kCodeMask = 0x1FFFFF;
    static constexpr int kKindShift = 24;
    std::uint32_t bits;  // kind << kKindShift | folded code point

    char32_t code() const { return bits & kCodeMask; }
    Kind kind() const { return static_cast<Kind>(bits >> kKindShift); }
};

// Folding is one to one, so offsets into folded text are offsets into the original.
//
// "character_pages" gives each run of kPageSize code points its page of "character_changes". Ａ is
// U+FF21, so its change is entry 0x21 of page character_pages[0x1FE]. That is
// kLetter << 24 | 0xFF40, and 0xFF21 XOR that is the letter a, U+0061.
class CharacterTable {
  public:
    static constexpr std::size_t kPadding = 4;
    static constexpr std::size_t kPageSize = 128;

    explicit CharacterTable(const Tables& tables)
        : pages_(table<std::uint16_t>(tables, "character_pages", 0x110000 / kPageSize)),
          changes_(table<std::uint32_t>(tables, "character_changes")),
          rules_(tables.contains("unit_rules") ? table<UnitRules>(tables, "unit_rules", 1)[0]
                                               : UnitRules::kPlain) {
        require_intact(rules_ <= UnitRules::kCompound, "unit_rules");
        require_intact(std::ranges::max(pages_) < changes_.size() / kPageSize, "character_pages");
    }

    UnitRules unit_rules() const { return rules_; }

    // A few zeros follow the result, so a reader may look past its end.
    std::span<const Char> fold(Text text, Buffer<Char>& buffer) const {
        const auto chars = buffer.take(text.size + kPadding);
        text.read([&](auto codes) { fold(codes.data(), codes.size(), chars); });
        std::fill_n(&chars[text.size], kPadding, Char{});
        return chars.first(text.size);
    }

  private:
    template <class Code>
    void fold(const Code* codes, std::size_t size, std::span<Char> chars) const {
        for (std::size_t i = 0; i < size; ++i) {
            const std::uint32_t code = std::min<std::uint32_t>(codes[i], 0x10FFFF);
            chars[i].bits =
                code ^ changes_[pages_[code / kPageSize] * kPageSize + code % kPageSize];
        }
    }

    std::span<const std::uint16_t> pages_;
    std::span<const std::uint32_t> changes_;  // as XOR masks, which lets most pages be shared
    UnitRules rules_;
};

}  // namespace pk
