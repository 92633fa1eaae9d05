// A trained CRF as look-up tables. Each pattern of symbols is looked up once, and its row holds
// its weights for every position that it speaks about.
//
// A row is five positions of three weights: those of B, M and E, less that of S. For a pattern
// that begins at unit i they are units i - 1 to i + 3; for a single symbol, i - 2 to i + 2.
// A symbol's row ends with the symbol's type. The row of 京 might be:
//
//     unit      i - 2       i - 1         i          i + 1       i + 2     type
//              B  M  E     B  M  E     B  M  E     B  M  E     B  M  E
//              0  0  0    30  0 -5   -20  0 25     8 -9 -9     0  0  0      10
//
// It says that the unit before 京 tends to begin a word, and 京 to end one. A unit's emissions are
// the sum of what all the rows say about it; "scale" of these table units make one nat.
#pragma once

#include <array>

#include "core/segment/segmenter.hpp"

namespace pk {

// What the trainer must agree with. Model files hold these numbers.
namespace crf_layout {

inline constexpr unsigned kBegin = 0, kMiddle = 1, kEnd = 2, kSingle = 3;  // the tags
inline constexpr std::size_t kRowSize = 16;
inline constexpr std::size_t kTypes = 16;         // of symbol
inline constexpr std::size_t kWordRows = 256;     // one for each class of known word
inline constexpr std::int16_t kDecisive = 16000;  // outweighs any sum of trained weights

}  // namespace crf_layout

// A pair's row has only the first four positions. One byte a weight halves what the cache must
// hold.
using PairWeights = std::array<std::int8_t, 12>;

// A key is up to four symbols of 16 bits, the first lowest.
struct CrfPatterns {
    std::span<const std::uint64_t> pair_keys;
    std::span<const PairWeights> pair_weights;
    std::span<const std::uint64_t> word_keys;  // known words of three or four symbols
    std::span<const std::uint8_t> word_rows;   // each one's row in "word_weights"
};

// The hash tables "pairs" and "words".
Tables build_crf_maps(const CrfPatterns& patterns);

std::shared_ptr<const Tagger> crf_tagger(const Tables& tables);

}  // namespace pk
