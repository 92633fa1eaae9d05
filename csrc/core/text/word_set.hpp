// A set of words in under three bytes each. It takes one other word in 65,536 for a member.
#pragma once

#include "core/text/details.hpp"
#include "core/text/keys.hpp"

namespace pk {

class WordSet {
  public:
    // It leaves out the words with a personal detail, which guessing would otherwise reveal.
    static Tables build(const CharacterTable& characters, const std::vector<Text>& words) {
        std::map<std::uint64_t, std::uint16_t> fingerprints;
        Buffer<Char> buffer;
        std::vector<Detail> details;
        for (const Text word : words) {
            const auto chars = characters.fold(word, buffer);
            find_details(chars, {}, details);
            if (!details.empty()) continue;
            const std::uint64_t key = key_of(chars.data(), chars.size());
            fingerprints[key] = fingerprint(key);
        }
        Tables tables;
        PerfectHash::build(tables, "vocabulary", fingerprints);
        return tables;
    }

    explicit WordSet(const Tables& tables) : fingerprints_(tables, "vocabulary") {}

    // `word` comes from CharacterTable::fold.
    bool contains(std::span<const Char> word) const {
        const std::uint64_t key = key_of(word.data(), word.size());
        return *fingerprints_.probe(key) == fingerprint(key);
    }

  private:
    static std::uint16_t fingerprint(std::uint64_t key) { return mix(key) >> 48; }

    StaticMap<std::uint16_t> fingerprints_;
};

}  // namespace pk
