// Segmentation by a dictionary. A word matches only whole units, and a unit in no word stands
// alone.
#pragma once

#include "core/segment/segmenter.hpp"

namespace pk {

// Model files hold these numbers.
enum class Matching : std::uint8_t { kUnigram, kForward, kBackward, kBidirectional };

// The Dictionary's tables, and "unknown_cost". Each word has a positive frequency; those of words
// that fold alike add up.
Tables build_word_costs(const CharacterTable& characters, const std::vector<Text>& words,
                        std::span<const double> frequencies);

// Also reads "matching". If a crf_tagger's tables are there too, it regroups the lone units.
std::shared_ptr<const Tagger> dictionary_tagger(const Tables& tables);

}  // namespace pk
