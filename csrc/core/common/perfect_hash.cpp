#include "core/common/perfect_hash.hpp"

#include <algorithm>
#include <numeric>

#include "core/common/errors.hpp"
#include "core/common/threads.hpp"

namespace pk {

std::vector<std::uint16_t> PerfectHash::find_pilots(std::span<const std::uint64_t> keys,
                                                    std::size_t slots) {
    constexpr std::size_t kKeysPerBucket = 3;
    require(slots <= UINT32_MAX, "a table holds at most 4 billion keys");
    const std::size_t buckets = keys.size() / kKeysPerBucket + 1;

    std::vector<std::uint32_t> starts(buckets + 1);
    for (const std::uint64_t key : keys) ++starts[scale(key, buckets)];
    const std::size_t largest = std::ranges::max(starts);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint64_t> grouped(keys.size());
    for (const std::uint64_t key : keys) grouped[--starts[scale(key, buckets)]] = key;

    std::vector<bool> taken(slots);
    const auto place = [&](std::span<const std::uint64_t> bucket, std::uint64_t pilot) {
        for (std::size_t i = 0; i < bucket.size(); ++i) {
            const std::size_t slot = steer(bucket[i], pilot, slots);
            if (taken[slot]) {
                while (i > 0) taken[steer(bucket[--i], pilot, slots)] = false;
                return false;
            }
            taken[slot] = true;
        }
        return true;
    };

    // Large buckets go first, while most slots are free.
    std::vector<std::uint16_t> pilots(buckets);
    for (std::size_t size = largest; size > 0; --size) {
        poll_interrupt();
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
            if (starts[bucket + 1] - starts[bucket] != size) continue;
            while (!place({&grouped[starts[bucket]], size}, pilots[bucket])) {
                require(++pilots[bucket] != 0, "the keys of a table must differ");
            }
        }
    }
    return pilots;
}

}  // namespace pk
