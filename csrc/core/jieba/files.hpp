// The two files of jieba's that every first cut waits for, read from the table "file". Decoding
// and unpickling them in Python would take a third of the start-up.
#pragma once

#include "core/text/dictionary.hpp"

namespace pk::jieba {

struct Entries {
    WordList words;
    AlignedVector<double> frequencies;
    std::vector<std::string_view> parts_of_speech;  // in the file; empty where a line has none
};

// Lines of UTF-8: a word, a space, its frequency, and perhaps a space and its part of speech.
Entries read_entries(const Tables& tables, bool with_parts_of_speech);

// WordHmm's "emissions", from {state: {character: score}} in pickle's text protocol.
Tables read_emissions(const Tables& tables, double unseen);

}  // namespace pk::jieba
