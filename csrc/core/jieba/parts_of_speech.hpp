// The parts of speech in a dictionary file. Most programs never ask, so the Vocabulary has none.
#pragma once

#include "core/common/key_map.hpp"
#include "core/common/perfect_hash.hpp"
#include "core/jieba/files.hpp"

namespace pk::jieba {

class PartsOfSpeech {
  public:
    // Of a word's entries, the last that has a part of speech holds.
    explicit PartsOfSpeech(Entries entries)
        : words_(std::move(entries.words)), places_(words_.size()) {
        constexpr std::size_t kAhead = 16;
        KeyMap<std::uint32_t> numbers;
        for (std::size_t i = 0; i < words_.size(); ++i) {
            places_.prefetch(key(words_[std::min(i + kAhead, words_.size() - 1)]));
            const std::string_view name = entries.parts_of_speech[i];
            if (name.empty()) continue;
            std::uint32_t& number = numbers[key(name)];
            if (number == 0) {
                number = static_cast<std::uint32_t>(names.size());
                names.emplace_back(name);
            }
            places_[key(words_[i])] = number;
        }
    }

    // A word's place in `names`, which is 0 if it has no part of speech.
    std::uint32_t find(std::u32string_view word) const { return places_.find(key(word)); }

    WordList words() const { return words_; }

    std::vector<std::string> names{""};

  private:
    template <class Code>
    static std::uint64_t key(std::basic_string_view<Code> text) {
        std::uint64_t hash = scramble(text.size());
        for (const Code code : text) hash = mix(hash ^ static_cast<std::uint64_t>(code));
        return hash;
    }

    WordList words_;
    KeyMap<std::uint32_t> places_;
};

}  // namespace pk::jieba
