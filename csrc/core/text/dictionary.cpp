#include "core/text/dictionary.hpp"

#include <utility>

#include "core/common/errors.hpp"

namespace pk {

void WordList::finish() {
    const std::size_t length = codes.size() - starts.back();
    require(length > 0 && length <= Dictionary::kMaxWordLength,
            "a dictionary word must have 1 to 1,000 characters");
    require(codes.size() < kMaxTextLength, "the dictionary is too large");
    starts.push_back(static_cast<std::uint32_t>(codes.size()));
}

void WordList::add(std::span<const Char> word) {
    for (const Char c : word) codes.push_back(c.code());
    finish();
}

Dictionary::Dictionary(const Tables& tables)
    : alphabet_(table<std::uint32_t>(tables, "alphabet")), nodes_(table<Node>(tables, "nodes")) {
    require_intact(!alphabet_.empty(), "alphabet");
    require_intact(!nodes_.empty(), "nodes");
}

std::optional<std::uint32_t> Dictionary::find(std::u32string_view word) const {
    if (word.empty()) return {};
    Node node = nodes_[0];
    for (const char32_t code : word) node = child(node.base(), letter(code));
    if (node.bits == 0) return {};
    return node.value();
}

// All walks take their first step, then their second, and so on. So no step waits for the cache
// miss of the one before it, and there is no branch to mispredict.
void Dictionary::match(std::u32string_view codes, Matches& matches) const {
    const Dictionary trie = *this;  // a copy, which the stores below cannot be taken to change
    const auto size = static_cast<std::uint32_t>(codes.size());
    matches.clear(size);
    Matches::Shorts* shorts = matches.shorts.data();
    std::uint32_t* letters = matches.letters_.take(size + 2).data();
    Matches::Walk* walks = matches.walks_.take(size).data();
    for (std::uint32_t i = 0; i < size; ++i) letters[i] = trie.letter(codes[i]);
    letters[size] = letters[size + 1] = kNoLetter;

    std::uint32_t count = 0;
    const auto step = [&](Matches::Walk walk, std::uint32_t length) {
        const Node node = trie.child(walk.base, letters[walk.start + length - 1]);
        const std::uint32_t next = letters[walk.start + length];
        __builtin_prefetch(&trie.slot(node.base(), next));
        walks[count] = {walk.start, node.base()};
        count += static_cast<std::uint32_t>(node.base() != 0) &
                 static_cast<std::uint32_t>(next != kNoLetter);
        return node.value();
    };
    const std::uint32_t root = nodes_[0].base();
    for (std::uint32_t i = 0; i < size; ++i) shorts[i][0] = step({i, root}, 1);
    std::uint32_t length = 2;
    for (; length <= Matches::kShort; ++length) {
        for (const auto walk : std::span(walks, std::exchange(count, 0))) {
            shorts[walk.start][length - 1] = step(walk, length);
        }
    }
    for (; count > 0 && length <= kMaxWordLength; ++length) {
        for (const auto walk : std::span(walks, std::exchange(count, 0))) {
            matches.set(walk.start, length, step(walk, length));
        }
    }
}

WordList Dictionary::words() const {
    std::vector<char32_t> codes(Node::kLetters);
    for (char32_t code = 0; code < alphabet_.size(); ++code) codes[letter(code) % kNoLetter] = code;
    std::vector<std::uint32_t> owners(nodes_.size());  // of each base
    for (std::uint32_t at = 0; at < nodes_.size(); ++at) {
        require_intact(nodes_[at].base() < owners.size(), "nodes");
        owners[nodes_[at].base()] = at;
    }
    WordList words;
    for (std::uint32_t last = 1; last < nodes_.size(); ++last) {
        if (nodes_[last].value() == 0) continue;
        for (std::uint32_t at = last; at != 0; at = owners[at - nodes_[at].letter()]) {
            const std::size_t length = words.codes.size() - words.starts.back();
            require_intact(nodes_[at].letter() < at && length < kMaxWordLength, "nodes");
            words.codes.push_back(codes[nodes_[at].letter()]);
        }
        std::reverse(words.codes.begin() + words.starts.back(), words.codes.end());
        words.finish();
    }
    return words;
}

}  // namespace pk
