#pragma once

#include <random>
#include <utility>
#include <vector>

namespace pk {

// The same orders on every platform, which std::shuffle does not promise.
class Shuffler {
  public:
    explicit Shuffler(std::uint32_t seed = 0) : random_(seed) {}

    template <class T>
    void shuffle(std::vector<T>& items) {
        for (std::size_t i = items.size(); i > 1; --i)
            std::swap(items[i - 1], items[random_() % i]);
    }

  private:
    std::mt19937 random_;
};

}  // namespace pk
