// Where a dictionary's words occur in a text.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/common/scratch.hpp"

namespace pk {

// A match is known by its word's value, and 0 is no match. Nearly all are short, and those fill a
// table that can be read without branches.
class Matches {
  public:
    static constexpr std::uint32_t kShort = 4;
    using Shorts = std::array<std::uint32_t, kShort>;  // by length

    struct Long {
        std::uint32_t start, length, value;

        bool operator<(const Long& other) const {
            return start != other.start ? start < other.start : length < other.length;
        }
    };

    std::span<Shorts> shorts;  // by start
    std::vector<Long> longs;   // in order, after `settle`

    void set(std::uint32_t start, std::uint32_t length, std::uint32_t value) {
        if (length <= kShort) {
            shorts[start][length - 1] = value;
        } else if (value != 0) {
            longs.push_back({start, length, value});
        }
    }

    // Of two values set for one place, the later holds.
    void settle() {
        if (longs.size() < 2) return;
        std::ranges::reverse(longs);
        std::stable_sort(longs.begin(), longs.end());
        longs.erase(
            std::unique(longs.begin(), longs.end(), [](Long a, Long b) { return !(a < b); }),
            longs.end());
    }

    std::uint32_t value(std::uint32_t start, std::uint32_t length) const {
        if (length <= kShort) return shorts[start][length - 1];
        const Long wanted{start, length, 0};
        const auto found = std::lower_bound(longs.begin(), longs.end(), wanted);
        return found != longs.end() && !(wanted < *found) ? found->value : 0;
    }

    // The long matches that begin at `start`, for a reader that goes forwards. `next` begins at 0.
    std::span<const Long> longs_at(std::uint32_t start, std::size_t& next) const {
        while (next < longs.size() && longs[next].start < start) ++next;
        const std::size_t first = next;
        while (next < longs.size() && longs[next].start == start) ++next;
        return std::span(longs).subspan(first, next - first);
    }

  private:
    friend class Dictionary;

    struct Walk {
        std::uint32_t start, base;
    };

    Buffer<Shorts> memory_;
    Buffer<std::uint32_t> letters_;
    Buffer<Walk> walks_;
};

}  // namespace pk
