// Words and their values as a double-array trie, read in place from its tables.
//
// "alphabet" gives each code point a letter, and "nodes" holds the trie. For 北 with the value 5,
// 北京 with 7 and 京都 with 9, and the letters 北 1, 京 2 and 都 3, one layout is:
//
//     slot      0 (root)   2 (北)   3 (京)   4 (北京)   6 (京都)
//     letter       0         1        2         2          3
//     base         1         2        3         0          0
//     value        0         5        0         7          9
//
// 北京 goes from the root to slot 1 + 1, and from there to 2 + 2. 北北 would go on to 2 + 1, whose
// letter is not 1, so it is no word.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/common/simd.hpp"
#include "core/text/characters.hpp"
#include "core/text/matches.hpp"

namespace pk {

// Words, end to end.
class WordList {
  public:
    AlignedVector<char32_t> codes;
    AlignedVector<std::uint32_t> starts{0};

    // Ends the word whose codes were just added.
    void finish();
    void add(std::span<const Char> word);
    void add(const CharacterTable& characters, const std::vector<Text>& unfolded);

    std::size_t size() const { return starts.size() - 1; }
    std::u32string_view operator[](std::size_t i) const {
        return {codes.data() + starts[i], starts[i + 1] - starts[i]};
    }
};

class Dictionary {
  public:
    static constexpr std::size_t kMaxWordLength = 1000;
    static constexpr std::uint32_t kMaxValue = (1 << 20) - 1;
    static constexpr char32_t kNoCode = Char::kCodeMask;  // in no word

    // A word's value, from 1 to kMaxValue, given its places in the list, in order.
    using ValueOf = std::function<std::uint32_t(std::span<const std::uint32_t> places)>;

    static Tables build(const WordList& words, const ValueOf& value_of);

    explicit Dictionary(const Tables& tables);

    // A word's value, or 0 for what only begins one.
    std::optional<std::uint32_t> find(std::u32string_view word) const;

    // Calls found(length, value) for each word that begins `chars`, shortest first.
    template <class Found>
    void match_prefixes(std::span<const Char> chars, Found found) const {
        Node node = nodes_[0];
        for (std::size_t i = 0; i < chars.size() && node.base() != 0; ++i) {
            node = child(node.base(), letter(chars[i].code()));
            if (node.value() != 0) found(i + 1, node.value());
        }
    }

    // Finds every word at every place. The caller settles the matches.
    void match(std::u32string_view codes, Matches& matches) const;

    WordList words() const;

    // A node's child by a letter is at base + letter, if the node there has that letter. No two
    // nodes have one base, but for 0, which leaves have. The root is first.
    struct Node {
        static constexpr std::uint32_t kLetters = 1 << 18, kBases = 1 << 26;
        std::uint64_t bits = 0;

        static Node of(std::uint64_t base, std::uint64_t value, std::uint64_t letter) {
            return {base << 38 | value << 18 | letter};
        }
        std::uint32_t letter() const { return bits % kLetters; }
        std::uint32_t value() const { return bits >> 18 & kMaxValue; }
        std::uint32_t base() const { return bits >> 38; }
    };

  private:
    static constexpr std::uint32_t kNoLetter = Node::kLetters;

    std::uint32_t letter(char32_t code) const {
        const std::uint32_t found = alphabet_[std::min<std::size_t>(code, alphabet_.size() - 1)];
        return smaller(found - 1, kNoLetter - 1) + 1;
    }

    const Node& slot(std::uint32_t base, std::uint32_t letter) const {
        return nodes_[std::min<std::size_t>(base + letter, nodes_.size() - 1)];
    }

    // An empty node, if there is no such child.
    Node child(std::uint32_t base, std::uint32_t letter) const {
        const Node node = slot(base, letter);
        return {node.bits & -std::uint64_t{node.letter() == letter}};
    }

    // Code point → letter, from 1 for the commonest; 0 if unused, as the last is.
    std::span<const std::uint32_t> alphabet_;
    std::span<const Node> nodes_;
};

}  // namespace pk
