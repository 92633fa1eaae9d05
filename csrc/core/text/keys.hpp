// A run of folded characters as a 64-bit hash. Model files hold these.
#pragma once

#include "core/common/perfect_hash.hpp"
#include "core/common/simd.hpp"
#include "core/text/characters.hpp"

namespace pk {

// Up to three code points fit in a key whole. It reads three, which the text's padding allows.
PK_INLINE std::uint64_t pack(const Char* chars, std::size_t count) {
    constexpr std::uint64_t kOnes = 1 | 1 << 21 | std::uint64_t{1} << 42;  // to tell NUL from none
    const std::uint64_t three = (chars[0].code() | std::uint64_t{chars[1].code()} << 21 |
                                 std::uint64_t{chars[2].code()} << 42) +
                                kOnes;
    return three & ((std::uint64_t{1} << 21 * count) - 1);
}

PK_INLINE std::uint64_t key_of(const Char* chars, std::size_t length) {
    std::uint64_t key = 0;
    for (; length > 3; length -= 3, chars += 3) key = mix(key ^ pack(chars, 3));
    return mix(key ^ pack(chars, length));
}

}  // namespace pk
