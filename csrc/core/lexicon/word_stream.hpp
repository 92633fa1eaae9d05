// A corpus as word numbers, and how often its words occur together.
#pragma once

#include "core/common/key_map.hpp"
#include "core/lexicon/matcher.hpp"
#include "core/text/spellings.hpp"

namespace pk {

// Text i is the words ids[starts[i]] to ids[starts[i + 1] - 1].
struct NumberedTexts {
    Owned<std::int32_t> ids;
    Owned<std::int64_t> starts;
};

class WordStream {
  public:
    // Words are numbered as they first occur, whatever `jobs` is. A personal detail is one word
    // for its kind.
    void append(const Matcher& matcher, const std::vector<Text>& texts, int jobs);

    // The words: folded, and as most of their uses write them.
    const WordList& vocabulary() const { return spellings_.folded(); }
    WordList usual_spellings() const;

    // Gives up the texts.
    NumberedTexts release();

  private:
    KeyMap<std::int32_t> numbers_;  // from 1
    Spellings spellings_;
    std::vector<std::int32_t> ids_;
    std::vector<std::int64_t> starts_{0};
};

struct PairProblem {
    std::span<const std::int32_t> ids;  // as in NumberedTexts
    std::span<const std::int64_t> starts;
    std::span<const std::uint8_t> rows, columns;  // for each word: whether to count it there
    // With no window, a count is of the texts that hold both words, and a frequency of those that
    // hold one. With one, a count is of the places at most that far apart, and a frequency is the
    // sum of a word's counts.
    std::size_t window;
    std::size_t min_count;  // rarer pairs are dropped
};

struct PairCounts {
    OwnedCsr<std::int32_t> counts;
    Owned<std::int64_t> frequencies;  // of each word
};

PairCounts count_pairs(const PairProblem& problem, int jobs);

}  // namespace pk
