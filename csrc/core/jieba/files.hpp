// jieba's dictionary file.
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

}  // namespace pk::jieba
