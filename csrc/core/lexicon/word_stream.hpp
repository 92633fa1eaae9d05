// A corpus as word numbers, and how often its words occur together.
#pragma once

#include "core/common/key_map.hpp"
#include "core/lexicon/matcher.hpp"
#include "core/text/spellings.hpp"

namespace pk {

class WordStream {
  public:
    // Words are numbered as they first occur, whatever `jobs` is. A personal detail is one word
    // for its kind.
    void append(const Matcher& matcher, const std::vector<Text>& texts, int jobs);

    // The words: folded, and as most of their uses write them.
    const WordList& vocabulary() const { return spellings_.folded(); }
    WordList usual_spellings() const;

    // Gives up the "ids" of all the words, and the "starts" of the texts among them.
    Tables release();

  private:
    KeyMap<std::int32_t> numbers_;  // from 1
    Spellings spellings_;
    std::vector<std::int32_t> ids_;
    std::vector<std::int64_t> starts_{0};
};

// From "ids", "starts", and a byte for each word in "rows" and "columns" that says whether to count
// it there. Gives the CSR "indptr", "indices" and "data" of the counts that reach `min_count`, and
// each word's "frequencies". With no window, a count is of the texts that hold both words, and a
// frequency of those that hold one. With one, a count is of the places at most that far apart, and
// a frequency is the sum of a word's counts.
Tables count_pairs(const Tables& stream, std::size_t window, std::size_t min_count, int jobs);

}  // namespace pk
