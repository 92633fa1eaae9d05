// All that the core does differently on one operating system or another.
#pragma once

#if !defined(__GNUC__) && !defined(__clang__)
#error "pykernel needs GCC or Clang: its kernels are written in their vector types"
#endif

#include <bit>
#include <cstdlib>

#ifdef _WIN32
#include <malloc.h>
#else
#include <pthread.h>
#include <sys/mman.h>
#endif

static_assert(std::endian::native == std::endian::little && sizeof(void*) == 8,
              "pykernel needs a 64-bit, little-endian processor");

namespace pk::platform {

#ifdef _WIN32

inline void* allocate(std::size_t bytes, std::size_t alignment) {
    return _aligned_malloc(bytes, alignment);
}
inline void release(void* memory) { _aligned_free(memory); }
inline void call_in_each_fork(void (* /*start*/)()) {}

#else

// Null if there is no memory.
inline void* allocate(std::size_t bytes, std::size_t alignment) {
    void* memory = nullptr;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : nullptr;
}
inline void release(void* memory) { std::free(memory); }
inline void call_in_each_fork(void (*start)()) { pthread_atfork(nullptr, nullptr, start); }

#endif

#ifdef MADV_HUGEPAGE
inline constexpr bool kHasHugePages = true;
inline void ask_for_huge_pages(void* memory, std::size_t bytes) {
    madvise(memory, bytes, MADV_HUGEPAGE);
}
#else
inline constexpr bool kHasHugePages = false;
inline void ask_for_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}
#endif

}  // namespace pk::platform
