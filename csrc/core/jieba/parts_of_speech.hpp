// The parts of speech in a dictionary file. Most programs never ask, so the Vocabulary has none.
#pragma once

#include "core/common/errors.hpp"
#include "core/jieba/files.hpp"

namespace pk::jieba {

class PartsOfSpeech {
  public:
    explicit PartsOfSpeech(const Entries& entries) : tables_(build(entries)), words_(tables_) {}

    // A word's place in `names`, which is 0 if it has no part of speech.
    std::uint32_t find(std::u32string_view word) const {
        return larger(words_.find(word).value_or(0), 1U) - 1;
    }

    WordList words() const { return words_.words(); }

    std::vector<std::string> names{""};

  private:
    // Of a word's entries, the last that has a part of speech holds.
    Tables build(const Entries& entries) {
        std::map<std::string_view, std::uint32_t> numbers{{"", 0}};
        return Dictionary::build(entries.words, [&](std::span<const std::uint32_t> places) {
            std::string_view name;
            for (const std::uint32_t place : places) {
                if (!entries.parts_of_speech[place].empty()) name = entries.parts_of_speech[place];
            }
            const auto [found, is_new] = numbers.try_emplace(name, names.size());
            if (is_new) names.emplace_back(name);
            require(names.size() <= Dictionary::kMaxValue,
                    "there are over a million different parts of speech");
            return found->second + 1;
        });
    }

    Tables tables_;
    Dictionary words_;
};

}  // namespace pk::jieba
