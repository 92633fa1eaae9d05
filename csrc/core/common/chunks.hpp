#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace pk {

// Divides `count` items into runs of similar weight, each a task for one thread: enough runs to
// balance the load, none so long that Ctrl-C waits. Run i is [bounds[i], bounds[i + 1]).
template <class Weight>
std::vector<std::size_t> chunk_bounds(std::size_t count, Weight weight) {
    constexpr std::size_t kItemWeight = 8;
    std::size_t total = 0;
    for (std::size_t i = 0; i < count; ++i) total += weight(i) + kItemWeight;
    const std::size_t target = std::clamp<std::size_t>(total / 64, 1 << 12, 1 << 16);

    std::vector<std::size_t> bounds{0};
    for (std::size_t i = 0, held = 0; i < count; ++i) {
        held += weight(i) + kItemWeight;
        if (held >= target || i + 1 == count) {
            bounds.push_back(i + 1);
            held = 0;
        }
    }
    return bounds;
}

}  // namespace pk
