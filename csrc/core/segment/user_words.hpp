// The words that a user wants kept whole.
//
// A forced word always is. Any other gives way where it straddles a boundary and cuts into a word
// that the tagger knows and is sure of: 天天 does not break up 今天/天气.
#pragma once

#include <vector>

#include "core/segment/tagger.hpp"
#include "core/text/dictionary.hpp"

namespace pk {

class UserWords {
  public:
    struct Match {
        FixedWord word;
        bool forced;
    };

    struct Memory {
        std::vector<Match> matches;  // by start, and then the longest first
        std::vector<FixedWord> kept;
    };

    // The tables for `more`, and for those of `present` unless that is null. The later one holds.
    static Tables build(const UserWords* present, const WordList& more, bool force);

    explicit UserWords(const Tables& tables) : dictionary_(tables) {}

    bool contains(std::span<const Char> word) const;

    // Tagger::tag, with the words that are kept fixed: the leftmost, then the longest.
    void tag(const Tagger& tagger, Units units, Memory& memory,
             std::span<std::uint8_t> is_last) const;

  private:
    // A word's value in the dictionary. Model files hold these numbers.
    static constexpr std::uint32_t kForced = 1, kYielding = 2;

    void match(Units units, std::vector<Match>& matches) const;

    Dictionary dictionary_;
};

}  // namespace pk
