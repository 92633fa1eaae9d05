// Memory that starts on a cache line, so that no vector load straddles two.
#pragma once

#include <cstddef>
#include <vector>

#include "core/common/platform.hpp"

namespace pk {

// A large block asks for huge pages, which spare most page faults and TLB misses.
void* allocate_aligned(std::size_t bytes);

template <class T>
struct Aligned {
    using value_type = T;

    Aligned() = default;
    template <class U>
    explicit Aligned(const Aligned<U>& /*other*/) {}

    static T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_aligned(count * sizeof(T)));
    }
    static void deallocate(T* memory, std::size_t /*count*/) {
        platform::release(static_cast<void*>(memory));
    }
    void operator()(T* memory) const { deallocate(memory, 0); }  // as a unique_ptr's deleter
    bool operator==(const Aligned&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, Aligned<T>>;

}  // namespace pk
