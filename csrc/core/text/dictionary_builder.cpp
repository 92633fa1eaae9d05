#include <array>
#include <bit>
#include <deque>
#include <numeric>

#include "core/common/errors.hpp"
#include "core/common/threads.hpp"
#include "core/text/dictionary.hpp"

namespace pk {
namespace {

using Node = Dictionary::Node;

// Small letters for common characters keep a node's children close, so nodes pack tightly.
std::vector<std::uint32_t> rank_characters(std::span<const char32_t> codes) {
    std::vector<std::uint32_t> table((codes.empty() ? 0 : std::ranges::max(codes)) + 2);
    for (const char32_t code : codes) ++table[code];
    std::vector<std::uint64_t> used;  // count, then code
    for (std::uint32_t code = 0; code < table.size(); ++code) {
        if (table[code] > 0) used.push_back(std::uint64_t{table[code]} << 32 | code);
    }
    require(used.size() < Node::kLetters,
            "a dictionary may use at most 262,143 different characters");
    std::ranges::sort(used, std::greater{});
    for (std::uint32_t rank = 0; rank < used.size(); ++rank)
        table[used[rank] & UINT32_MAX] = rank + 1;
    return table;
}

class Bits {
  public:
    void set(std::size_t i) { words_[i / 64] |= std::uint64_t{1} << (i % 64); }
    void reach(std::size_t i) {
        if (i / 64 + 3 > words_.size()) words_.resize(i / 32 + 3);
    }
    std::uint64_t from(std::size_t i) const {
        return words_[i / 64] >> (i % 64) | (words_[i / 64 + 1] << 1) << (63 - i % 64);
    }

  private:
    std::vector<std::uint64_t> words_;
};

// Finds a new base at which all of a node's children have free slots, trying 64 bases at a time.
class SlotAllocator {
  public:
    SlotAllocator() {
        bases_.reach(0);
        bases_.set(0);
    }

    std::size_t allocate(std::span<const std::uint32_t> letters) {
        const std::uint32_t highest = std::ranges::max(letters);
        // Where a node of this size last fitted is where the search for the next begins.
        std::size_t& base = cursors_[std::bit_width(letters.size())];
        for (;; base += 64) {
            bases_.reach(base);
            slots_.reach(base + highest);
            std::uint64_t fits = ~bases_.from(base);
            for (std::size_t i = 0; i < letters.size() && fits != 0; ++i) {
                fits &= ~slots_.from(base + letters[i]);
            }
            if (fits == 0) continue;
            const std::size_t found = base + std::countr_zero(fits);
            require(found < Node::kBases, "the dictionary is too large: over 67 million nodes");
            bases_.set(found);
            for (const std::uint32_t letter : letters) slots_.set(found + letter);
            size = std::max(size, found + highest + 1);
            return found;
        }
    }

    std::size_t size = 1;

  private:
    Bits bases_, slots_;
    std::array<std::size_t, 33> cursors_{};
};

// The words' places, sorted by character as deep as the trie has been built. The sort is stable.
class Order {
  public:
    std::vector<std::uint32_t> places;

    Order(const WordList& words, std::size_t codes) : places(words.size()), words_(words) {
        std::vector<std::uint32_t> next(codes + 1);
        for (std::size_t i = 0; i < words.size(); ++i) ++next[words[i][0] + 1];
        std::partial_sum(next.begin(), next.end(), next.begin());
        for (std::uint32_t i = 0; i < words.size(); ++i) places[next[words[i][0]]++] = i;
    }

    // Sorts places [first, last) by the character at `depth`. Gives for each that character plus
    // one, or 0 if the word has ended, above its place.
    std::span<const std::uint64_t> sort(std::size_t first, std::size_t last, std::size_t depth) {
        const auto keys = keys_.take(last - first);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const std::u32string_view word = words_[places[first + i]];
            const std::uint64_t code = word[std::min(depth, word.size() - 1)] + 1;
            keys[i] = (depth < word.size() ? code << 32 : 0) | places[first + i];
        }
        if (!std::ranges::is_sorted(keys)) {
            std::ranges::sort(keys);
            for (std::size_t i = 0; i < keys.size(); ++i) places[first + i] = keys[i] & UINT32_MAX;
        }
        return keys;
    }

  private:
    const WordList& words_;
    Buffer<std::uint64_t> keys_;
};

}  // namespace

// Breadth first, so that the widest nodes are placed while there is room, and the rest fill the
// gaps.
Tables Dictionary::build(const WordList& words, const ValueOf& value_of) {
    auto alphabet = rank_characters(words.codes);
    Order order(words, alphabet.size());

    // A node stands for the words [first, last) of the order, which share `depth` characters.
    struct Pending {
        std::uint32_t node, depth, first, last;
    };
    std::deque<Pending> queue{{0, 0, 0, static_cast<std::uint32_t>(words.size())}};
    AlignedVector<Node> nodes(1);
    nodes.reserve(words.codes.size() + 2 * alphabet.size());
    SlotAllocator slots;
    std::vector<std::uint32_t> letters, firsts;
    const auto value = [&](std::uint32_t first, std::uint32_t last) {
        return value_of(std::span(order.places).subspan(first, last - first));
    };
    for (std::size_t done = 0; !queue.empty(); queue.pop_front()) {
        if (++done % 1024 == 0) poll_interrupt();
        const auto [node, depth, first, last] = queue.front();
        letters.clear();
        firsts.clear();
        std::uint32_t at = first;
        std::uint64_t previous = 0;
        for (const std::uint64_t key : order.sort(first, last, depth)) {
            if (key >> 32 != previous) {
                previous = key >> 32;
                letters.push_back(alphabet[previous - 1]);
                firsts.push_back(at);
            }
            ++at;
        }
        firsts.push_back(last);

        const std::size_t base = letters.empty() ? 0 : slots.allocate(letters);
        nodes.resize(slots.size);
        nodes[node] =
            Node::of(base, firsts[0] > first ? value(first, firsts[0]) : 0, nodes[node].letter());
        for (std::size_t i = 0; i < letters.size(); ++i) {
            const auto child = static_cast<std::uint32_t>(base + letters[i]);
            const bool is_leaf = firsts[i + 1] == firsts[i] + 1 &&
                                 words[order.places[firsts[i]]].size() == depth + 1;
            nodes[child] = Node::of(0, is_leaf ? value(firsts[i], firsts[i + 1]) : 0, letters[i]);
            if (!is_leaf) queue.push_back({child, depth + 1, firsts[i], firsts[i + 1]});
        }
    }
    nodes.emplace_back();  // where every step past the end arrives
    return {{"alphabet", to_array(std::move(alphabet))}, {"nodes", to_array(std::move(nodes))}};
}

}  // namespace pk
