// Words and their values as a trie that can grow, to lay over a Dictionary, which cannot.
#pragma once

#include <optional>
#include <string_view>

#include "core/common/key_map.hpp"
#include "core/common/perfect_hash.hpp"
#include "core/text/matches.hpp"

namespace pk {

class Edits {
  public:
    bool empty() const { return openings_.empty(); }

    // The word's value, at first 0. The reference lasts until the next edit.
    std::uint32_t& operator[](std::u32string_view word) {
        openings_.resize(kOpenings / 64);
        if (!word.empty()) {
            const std::size_t bit = opening(word[0], word.size() > 1 ? word[1] : kAlone);
            openings_[bit / 64] |= std::uint64_t{1} << (bit % 64);
        }
        std::uint32_t node = kRoot;
        for (const char32_t code : word) {
            std::uint32_t& child = children_[edge(node, code)];
            if (child == 0) {
                values_.push_back(0);
                child = static_cast<std::uint32_t>(values_.size() - 1);
            }
            node = child;
        }
        return values_[node];
    }

    // A word's value, or 0 for what only begins one.
    std::optional<std::uint32_t> find(std::u32string_view word) const {
        std::uint32_t node = kRoot;
        for (const char32_t code : word) node = children_.find(edge(node, code));
        if (node == 0 || (node == kRoot && values_[kRoot] == 0)) return {};
        return values_[node];
    }

    // Sets these words' values over what `matches` holds.
    void match(std::u32string_view codes, Matches& matches) const {
        if (empty()) return;
        for (std::uint32_t start = 0; start < codes.size(); ++start) {
            const char32_t second = start + 1 < codes.size() ? codes[start + 1] : kAlone;
            if (!opens(codes[start], kAlone) && !opens(codes[start], second)) continue;
            std::uint32_t node = kRoot;
            for (std::uint32_t end = start; end < codes.size() && node != 0; ++end) {
                node = children_.find(edge(node, codes[end]));
                if (values_[node] != 0) matches.set(start, end + 1 - start, values_[node]);
            }
        }
    }

  private:
    static constexpr std::uint32_t kRoot = 1;  // node 0 is nowhere
    static constexpr char32_t kAlone = UINT32_MAX;
    static constexpr std::size_t kOpenings = 1 << 20;

    static std::uint64_t edge(std::uint64_t node, char32_t code) {
        return scramble(node << 32 | code);
    }
    static std::size_t opening(char32_t first, char32_t second) {
        return edge(first, second) >> 44;
    }

    bool opens(char32_t first, char32_t second) const {
        const std::size_t bit = opening(first, second);
        return (openings_[bit / 64] >> (bit % 64) & 1) != 0;
    }

    KeyMap<std::uint32_t> children_;
    std::vector<std::uint32_t> values_{0, 0};
    // A bit for the first two characters of each word, which rules out most places at a glance.
    std::vector<std::uint64_t> openings_;
};

}  // namespace pk
