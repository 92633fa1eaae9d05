#include "core/common/aligned.hpp"

#include <new>

namespace pk {

void* allocate_aligned(std::size_t bytes) {
    constexpr std::size_t kCacheLine = 64;
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    const bool is_huge = platform::kHasHugePages && bytes >= kHugePage;
    void* memory = platform::allocate(bytes, is_huge ? kHugePage : kCacheLine);
    if (memory == nullptr) throw std::bad_alloc();
    if (is_huge) platform::ask_for_huge_pages(memory, bytes);
    return memory;
}

}  // namespace pk
