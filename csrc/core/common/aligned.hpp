// Memory that starts on a cache line, so that no vector load straddles two.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace pk {

inline constexpr std::align_val_t kCacheLine{64};

template <class T>
struct Aligned {
    using value_type = T;

    Aligned() = default;
    template <class U>
    explicit Aligned(const Aligned<U>& /*other*/) {}

    static T* allocate(std::size_t count) {
        return static_cast<T*>(::operator new(count * sizeof(T), kCacheLine));
    }
    static void deallocate(T* memory, std::size_t /*count*/) {
        ::operator delete(memory, kCacheLine);
    }
    void operator()(T* memory) const { deallocate(memory, 0); }  // as a unique_ptr's deleter
    bool operator==(const Aligned&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, Aligned<T>>;

}  // namespace pk
