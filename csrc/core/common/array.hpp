// Arrays that pass between the kernels and Python without a copy, and keep their element type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace pk {

// The number that a T is stored as. A record is stored as bytes, unless it has `using Stored`.
template <class T>
struct StoredAs {
    using Number = std::conditional_t<std::is_arithmetic_v<T>, T, std::uint8_t>;
};
template <class T>
    requires requires { typename T::Stored; }
struct StoredAs<T> : StoredAs<typename T::Stored> {};
template <class T, std::size_t Size>
struct StoredAs<std::array<T, Size>> : StoredAs<T> {};
template <>
struct StoredAs<char> : StoredAs<std::uint8_t> {};

// The type of an array's numbers, by NumPy's letters.
struct Dtype {
    char kind = 'u';  // 'u', 'i' or 'f'; '?' for any other
    std::size_t bytes = 1;

    template <class T>
    static constexpr Dtype of() {
        using Number = typename StoredAs<T>::Number;
        if constexpr (std::is_floating_point_v<Number>) return {'f', sizeof(Number)};
        return {std::is_signed_v<Number> ? 'i' : 'u', sizeof(Number)};
    }

    // To and from the codes of Python's struct module.
    static Dtype from_format(const char* format, std::size_t bytes);
    const char* format() const;

    std::string name() const;  // such as "float64"
    bool operator==(const Dtype&) const = default;
};

struct Array {
    void* data = nullptr;
    std::size_t bytes = 0;
    Dtype dtype;
    std::shared_ptr<void> owner;  // empty if the caller keeps the memory alive
};

template <class T>
using ConstSpan = std::span<const T>;

// The array's elements. It throws if they are of another type, so that no bits are misread.
template <class T>
ConstSpan<T> span_of(const Array& array, const std::string& name) {
    if (array.bytes == 0) return {};
    if (array.dtype != Dtype::of<T>()) {
        throw std::invalid_argument("'" + name + "' must hold " + Dtype::of<T>().name() + ", not " +
                                    array.dtype.name());
    }
    const bool aligned = reinterpret_cast<std::uintptr_t>(array.data) % alignof(T) == 0;
    if (!aligned || array.bytes % sizeof(T) != 0) {
        throw std::invalid_argument("'" + name + "' is misaligned or cut short");
    }
    return {static_cast<const T*>(array.data), array.bytes / sizeof(T)};
}

// An array of T that a kernel gives to its caller.
template <class T>
struct Owned : Array {
    Owned() : Array{nullptr, 0, Dtype::of<T>(), nullptr} {}

    Owned(T* values, std::size_t count, std::shared_ptr<void> memory)
        : Array{values, count * sizeof(T), Dtype::of<T>(), std::move(memory)} {}

    // Uninitialised, so that its pages are first touched by the threads that fill it.
    explicit Owned(std::size_t count) : Owned(std::shared_ptr<T[]>(new T[count]), count) {}

    T* begin() const { return static_cast<T*>(data); }
    T& operator[](std::size_t i) const { return begin()[i]; }

  private:
    Owned(const std::shared_ptr<T[]>& memory, std::size_t count)
        : Owned(memory.get(), count, memory) {}
};

template <class T, class Allocator>
Owned<T> to_array(std::vector<T, Allocator> values) {
    const auto owner = std::make_shared<std::vector<T, Allocator>>(std::move(values));
    return {owner->data(), owner->size(), owner};
}

// A CSR matrix that a kernel gives to its caller.
template <class Value>
struct OwnedCsr {
    Owned<std::int64_t> indptr;
    Owned<std::int32_t> indices;
    Owned<Value> data;
};

}  // namespace pk
