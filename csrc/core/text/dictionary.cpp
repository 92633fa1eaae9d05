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

void WordList::add(const CharacterTable& characters, const std::vector<Text>& unfolded) {
    Buffer<Char> buffer;
    for (const Text word : unfolded) add(characters.fold(word, buffer));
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
    matches.shorts = matches.memory_.take(size);
    matches.longs.clear();
    Matches::Shorts* shorts = matches.shorts.data();
    std::uint32_t* letters = matches.letters_.take(size + 2).data();
    Matches::Walk* walks = matches.walks_.take(size).data();
    for (std::uint32_t i = 0; i < size; ++i) letters[i] = trie.letter(codes[i]);
    letters[size] = letters[size + 1] = kNoLetter;

    std::uint32_t count = size;
    const auto step = [&](std::uint32_t length, auto walk_at, auto found) {
        for (std::uint32_t k = 0; k < count; ++k) {
            const Matches::Walk walk = walk_at(k);
            const Node node = trie.child(walk.base, letters[walk.start + length - 1]);
            __builtin_prefetch(&trie.slot(node.base(), letters[walk.start + length]));
            found(walk.start, node.value());
            walks[k] = {walk.start, node.base()};
        }
        for (const Matches::Walk walk : std::span(walks, std::exchange(count, 0))) {
            walks[count] = walk;
            count += static_cast<std::uint32_t>(walk.base != 0);
        }
    };
    const auto stored = [=](std::uint32_t k) { return walks[k]; };
    step(
        1, [root = nodes_[0].base()](std::uint32_t k) { return Matches::Walk{k, root}; },
        [=](std::uint32_t start, std::uint32_t value) { shorts[start] = {value}; });
    std::uint32_t length = 2;
    for (; length <= Matches::kShort; ++length) {
        step(length, stored,
             [=](std::uint32_t start, std::uint32_t value) { shorts[start][length - 1] = value; });
    }
    for (; count > 0 && length <= kMaxWordLength; ++length) {
        step(length, stored,
             [&](std::uint32_t start, std::uint32_t value) { matches.set(start, length, value); });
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
