// Vector code is written once, as a template on the register width, and `vectorized` compiles it
// for each instruction set.
#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Code runs in the chosen instruction set only if it is inlined into `vectorized`.
#define PK_INLINE __attribute__((always_inline)) inline
#define PK_KERNEL __attribute__((always_inline))

namespace pk {

template <class T, std::size_t Lanes>
struct VectorOf {
    using type [[gnu::vector_size(Lanes * sizeof(T))]] = T;
};
template <class T, std::size_t Lanes>
using Vector = typename VectorOf<T, Lanes>::type;

template <class V>
PK_INLINE V load(const void* from) {
    V value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

// Loads narrower numbers. GCC makes one instruction of this, but three of a converted vector.
template <class T, std::size_t Lanes, class Narrow>
PK_INLINE Vector<T, Lanes> load_widened(const Narrow* from) {
    return [=]<std::size_t... Lane>(std::index_sequence<Lane...>) PK_KERNEL {
        return Vector<T, Lanes>{from[Lane]...};
    }(std::make_index_sequence<Lanes>());
}

template <class V>
PK_INLINE void store(void* to, V value) {
    std::memcpy(to, &value, sizeof value);
}

template <class V>
PK_INLINE V larger(V a, V b) {
    return a > b ? a : b;
}

template <class V>
PK_INLINE V smaller(V a, V b) {
    return a < b ? a : b;
}

// Folds the lanes pairwise, which is a shorter dependency chain than folding them in order.
template <class T, std::size_t Lanes, class Fold>
PK_INLINE T fold_lanes(Vector<T, Lanes> lanes, Fold fold) {
    if constexpr (Lanes == 2) {
        return fold(T{lanes[0]}, T{lanes[1]});
    } else {
        Vector<T, Lanes / 2> halves[2];
        std::memcpy(halves, &lanes, sizeof lanes);
        return fold_lanes<T, Lanes / 2>(fold(halves[0], halves[1]), fold);
    }
}

template <class T, std::size_t Lanes>
PK_INLINE T lane_sum(Vector<T, Lanes> lanes) {
    return fold_lanes<T, Lanes>(lanes, [](auto a, auto b) PK_KERNEL { return a + b; });
}

template <class T, std::size_t Lanes>
PK_INLINE T lane_max(Vector<T, Lanes> lanes) {
    return fold_lanes<T, Lanes>(lanes, [](auto a, auto b) PK_KERNEL { return larger(a, b); });
}

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

// The instruction sets that this processor runs, slowest first.
std::vector<std::string> instruction_sets();
std::string instruction_set();
void use_instruction_set(std::string_view name);

namespace detail {

extern std::size_t register_bytes;

template <class Kernel>
[[gnu::flatten]] auto run_baseline(Kernel& kernel) {
    return kernel.template operator()<16>();
}

#ifdef __x86_64__
template <class Kernel>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2")]] auto run_avx2(Kernel& kernel) {
    return kernel.template operator()<32>();
}
#endif

}  // namespace detail

// Runs `[&]<std::size_t Bytes>() PK_KERNEL { ... }` in the chosen instruction set.
template <class Kernel>
auto vectorized(Kernel kernel) {
#ifdef __x86_64__
    if (detail::register_bytes == 32) return detail::run_avx2(kernel);
#endif
    return detail::run_baseline(kernel);
}

}  // namespace pk
