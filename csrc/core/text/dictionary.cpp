#include "core/text/dictionary.hpp"

#include <array>
#include <bit>
#include <deque>

#include "core/common/errors.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

// Small letters for common characters keep a node's children close, so nodes pack tightly.
std::vector<std::uint32_t> rank_characters(const std::vector<std::u32string>& words) {
    std::vector<std::uint32_t> table;  // counts, then letters
    std::vector<char32_t> used;
    for (const auto& word : words) {
        for (const char32_t code : word) {
            if (code >= table.size()) table.resize(code + 1);
            if (table[code]++ == 0) used.push_back(code);
        }
    }
    std::ranges::sort(used, std::greater{},
                      [&](char32_t code) { return std::pair(table[code], code); });
    for (std::uint32_t rank = 0; rank < used.size(); ++rank) table[used[rank]] = rank + 1;
    return table;
}

// Finds a base at which all of a node's children have free slots, trying 64 bases at a time.
class SlotAllocator {
  public:
    std::size_t allocate(std::span<const std::uint32_t> letters) {
        // Where a node of this size last fitted is where the search for the next begins.
        std::size_t& base = cursors_[std::bit_width(letters.size())];
        for (;; base += 64) {
            std::uint64_t fits = UINT64_MAX;
            for (std::size_t i = 0; i < letters.size() && fits != 0; ++i) {
                fits &= ~taken_from(base + letters[i]);
            }
            if (fits == 0) continue;
            const std::size_t found = base + std::countr_zero(fits);
            for (const std::uint32_t letter : letters) {
                taken_[(found + letter) / 64] |= std::uint64_t{1} << ((found + letter) % 64);
            }
            return found;
        }
    }

  private:
    std::uint64_t taken_from(std::size_t slot) {
        if (slot / 64 + 2 > taken_.size()) taken_.resize(slot / 32 + 2);
        const std::size_t shift = slot % 64;
        return taken_[slot / 64] >> shift | (taken_[slot / 64 + 1] << 1) << (63 - shift);
    }

    std::vector<std::uint64_t> taken_;
    std::array<std::size_t, 33> cursors_{};
};

}  // namespace

Tables Dictionary::build(std::vector<std::u32string> words) {
    for (const auto& word : words) {
        require(!word.empty() && word.size() <= kMaxWordLength,
                "a dictionary word must have 1 to 1,000 characters");
    }
    std::ranges::sort(words);
    words.erase(std::ranges::unique(words).begin(), words.end());
    auto alphabet = rank_characters(words);

    // A node stands for the words [first, last), which share their first `depth` characters.
    struct Pending {
        std::size_t node, depth, first, last;
    };
    std::deque<Pending> queue{{kRoot, 0, 0, words.size()}};
    std::vector<Node> nodes(1);
    SlotAllocator slots;
    std::vector<std::uint32_t> letters;
    std::vector<std::size_t> firsts;
    for (; !queue.empty(); queue.pop_front()) {
        auto [node, depth, first, last] = queue.front();
        if (node % 1024 == 0) poll_interrupt();
        if (first < last && words[first].size() == depth) {
            nodes[node].link = 1;
            ++first;
        }
        letters.clear();
        firsts.clear();
        for (std::size_t i = first; i < last; ++i) {
            if (i > first && words[i][depth] == words[i - 1][depth]) continue;
            letters.push_back(alphabet[words[i][depth]]);
            firsts.push_back(i);
        }
        if (letters.empty()) continue;
        firsts.push_back(last);

        const std::size_t base = slots.allocate(letters);
        require(base < INT32_MAX / 2, "the dictionary is too large");
        nodes[node].link |= static_cast<std::uint32_t>(base << 1);
        nodes.resize(std::max(nodes.size(), base + std::ranges::max(letters) + 1));
        for (std::size_t i = 0; i < letters.size(); ++i) {
            nodes[base + letters[i]].parent = static_cast<std::uint32_t>(node);
            queue.push_back({base + letters[i], depth + 1, firsts[i], firsts[i + 1]});
        }
    }
    return {{"alphabet", to_array(std::move(alphabet))}, {"nodes", to_array(std::move(nodes))}};
}

Dictionary::Dictionary(const Tables& tables)
    : alphabet_(table<std::uint32_t>(tables, "alphabet")), nodes_(table<Node>(tables, "nodes")) {
    require_intact(!nodes_.empty(), "nodes");
}

std::vector<std::u32string> Dictionary::words() const {
    std::vector<char32_t> codes(alphabet_.size() + 1);
    for (char32_t code = 0; code < alphabet_.size(); ++code) {
        require_intact(alphabet_[code] < codes.size(), "alphabet");
        codes[alphabet_[code]] = code;
    }
    std::vector<std::u32string> words;
    for (std::size_t leaf = 0; leaf < nodes_.size(); ++leaf) {
        if (!nodes_[leaf].ends_word()) continue;
        std::u32string& word = words.emplace_back();
        for (std::size_t node = leaf; node != kRoot; node = nodes_[node].parent) {
            require_intact(nodes_[node].parent < nodes_.size(), "nodes");
            const std::size_t letter = node - nodes_[nodes_[node].parent].base();
            require_intact(letter < codes.size() && word.size() < kMaxWordLength, "nodes");
            word.push_back(codes[letter]);
        }
        std::ranges::reverse(word);
    }
    return words;
}

}  // namespace pk
