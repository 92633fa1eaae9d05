// jieba's two HMMs, which guess the words in a run of single characters.
//
// What they have not seen scores -3.14e100, which swallows every other term and makes ties common.
// To break them as jieba does, these add in its order, which the general lattice does not.
#pragma once

#include <array>
#include <string_view>

#include "core/common/scratch.hpp"
#include "core/common/tables.hpp"

namespace pk::jieba {

// A character's place in its word, in the order of their initials. A tie goes to the later.
enum Position : std::uint8_t { kBegin, kEnd, kMiddle, kSingle };
inline constexpr std::string_view kPositionLetters = "BEMS";

// The characters that jieba takes for Chinese.
inline constexpr char32_t kFirstHan = 0x4E00, kHanCount = 0x9FD6 - kFirstHan;
inline bool is_han(char32_t code) { return code - kFirstHan < kHanCount; }

// Its states are the positions. Tables: "start", "transitions" [from][to], "emissions"
// [Han][state].
class WordHmm {
  public:
    explicit WordHmm(const Tables& tables);

    // Writes a state for each of some Han characters.
    void decode(std::u32string_view run, std::uint8_t* path) const;

  private:
    using Row = std::array<double, 4>;

    Row start_;
    std::span<const Row> transitions_, emissions_;
};

// A state is a position times kTags, plus a part of speech. Tables: "start"; "transitions"
// [to][from], -inf where there is none; "emissions" [row][state] and "allowed" [row][state], for
// each Han character's row in "rows".
class TagHmm {
  public:
    static constexpr std::size_t kTags = 64, kStates = 4 * kTags;
    using States = std::array<std::uint64_t, 4>;  // a bit for each

    explicit TagHmm(const Tables& tables);

    void decode(std::u32string_view run, std::uint8_t* path) const;

  private:
    using Row = std::array<double, kStates>;

    std::span<const double> start_;
    std::span<const Row> transitions_, emissions_;
    std::span<const States> allowed_;
    std::span<const std::uint16_t> rows_;
    std::array<States, kStates> targets_{};
};

}  // namespace pk::jieba
