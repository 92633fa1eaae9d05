// The two files of jieba's that every first cut waits for.
#pragma once

#include "core/text/dictionary.hpp"

namespace pk::jieba {

struct Entries {
    WordList words;
    AlignedVector<double> frequencies;
    std::vector<std::string_view> parts_of_speech;  // in the file; empty where a line has none
};

// Lines of UTF-8: a word, a space, its frequency, and perhaps a space and its part of speech.
Entries read_entries(std::span<const std::uint8_t> bytes, bool with_parts_of_speech);

// WordHmm's "emissions", from {state: {character: score}} in pickle's text protocol.
// Reading the opcodes here is worth its oddness: through `pickle`, the benchmark "import to first
// token" takes a quarter longer, since 35,000 strings and floats are made only to be copied.
Owned<double> read_emissions(std::span<const char> bytes, double unseen);

}  // namespace pk::jieba
