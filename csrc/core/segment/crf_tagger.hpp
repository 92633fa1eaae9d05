// A trained CRF as look-up tables. Each pattern of symbols is looked up once, and its row holds
// its weights for every position that it speaks about.
//
// A row is five positions of three weights: those of B, M and E, less that of S. For a pattern
// that begins at unit i they are units i - 1 to i + 3; for a single symbol, i - 2 to i + 2.
#pragma once

#include "core/segment/segmenter.hpp"

namespace pk {

// Packs the trainer's "pair_keys", "pair_weights", "word_keys" and "word_rows" into hash tables.
// A key is up to four symbols of 16 bits, the first lowest.
Tables build_crf_maps(const Tables& patterns);

std::shared_ptr<const Tagger> crf_tagger(const Tables& tables);

}  // namespace pk
