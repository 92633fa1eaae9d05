// Counts by 64-bit key, in order of first occurrence.
#pragma once

#include <vector>

#include "core/common/key_map.hpp"

namespace pk {

class Tally {
  public:
    // Whether the key is new.
    bool add(std::uint64_t key, std::uint32_t count) {
        std::uint32_t& number = numbers_[key];
        const bool is_new = number == 0;
        if (is_new) {
            counts_.push_back(0);
            number = static_cast<std::uint32_t>(counts_.size());
        }
        counts_[number - 1] += count;
        return is_new;
    }

    const std::vector<std::uint32_t>& counts() const { return counts_; }

  private:
    KeyMap<std::uint32_t> numbers_;  // from 1
    std::vector<std::uint32_t> counts_;
};

}  // namespace pk
