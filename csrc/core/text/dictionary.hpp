// A set of words as a double-array trie, read in place from its tables.
#pragma once

#include <string>
#include <vector>

#include "core/text/characters.hpp"

namespace pk {

class Dictionary {
  public:
    static constexpr std::size_t kMaxWordLength = 1000;

    // The words are already folded.
    static Tables build(std::vector<std::u32string> words);

    explicit Dictionary(const Tables& tables);

    // Calls found(length) for each word that begins `chars`, shortest first.
    template <class Found>
    void match_prefixes(std::span<const Char> chars, Found found) const {
        std::uint32_t node = kRoot;
        for (std::size_t i = 0; i < chars.size(); ++i) {
            const char32_t code = chars[i].code();
            const std::uint32_t letter = code < alphabet_.size() ? alphabet_[code] : 0;
            const std::size_t child = std::size_t{nodes_[node].base()} + letter;
            if (letter == 0 || child >= nodes_.size() || nodes_[child].parent != node) return;
            node = static_cast<std::uint32_t>(child);
            if (nodes_[node].ends_word()) found(i + 1);
        }
    }

    std::vector<std::u32string> words() const;

    // A node's child by letter c is at base + c, if that node names it as its parent.
    struct Node {
        std::uint32_t parent = UINT32_MAX;
        std::uint32_t link = 0;  // base << 1 | whether a word ends here

        std::uint32_t base() const { return link >> 1; }
        bool ends_word() const { return (link & 1) != 0; }
    };

  private:
    static constexpr std::uint32_t kRoot = 0;

    std::span<const std::uint32_t> alphabet_;  // code point → letter, commonest first; 0 if unused
    std::span<const Node> nodes_;
};

}  // namespace pk
