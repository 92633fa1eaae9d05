// Named arrays: what builders return, what model files hold, and what predictors read in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace pk {

struct Array {
    void* data = nullptr;
    std::size_t bytes = 0;
    std::size_t item_bytes = 1;
    const char* format = "B";     // as in Python's struct module
    std::shared_ptr<void> owner;  // empty if the caller keeps the memory alive
};

using Tables = std::map<std::string, Array>;

template <class T>
constexpr const char* format_of() {
    if constexpr (std::is_same_v<T, float>) return "f";
    if constexpr (std::is_same_v<T, double>) return "d";
    if constexpr (std::is_same_v<T, std::uint16_t>) return "H";
    if constexpr (std::is_same_v<T, std::int32_t>) return "i";
    if constexpr (std::is_same_v<T, std::uint32_t> || std::is_same_v<T, char32_t>) return "I";
    if constexpr (std::is_same_v<T, std::int64_t>) return "q";
    if constexpr (std::is_same_v<T, std::uint64_t>) return "Q";
    return "B";  // records travel as bytes
}

template <class T>
Array to_array(T* values, std::size_t count, std::shared_ptr<void> owner) {
    const std::size_t item_bytes = *format_of<T>() == 'B' ? 1 : sizeof(T);
    return {values, count * sizeof(T), item_bytes, format_of<T>(), std::move(owner)};
}

template <class T, class Allocator>
Array to_array(std::vector<T, Allocator> values) {
    const auto owner = std::make_shared<std::vector<T, Allocator>>(std::move(values));
    return to_array(owner->data(), owner->size(), owner);
}

// Adds an uninitialised table, whose pages are first touched by the threads that fill it.
template <class T>
T* add_table(Tables& tables, const std::string& name, std::size_t count) {
    const std::shared_ptr<T[]> owner(new T[count]);
    tables[name] = to_array(owner.get(), count, owner);
    return owner.get();
}

// Tables may come from a file, so a predictor checks everything that it will index by.
inline void require_intact(bool intact, const std::string& name) {
    if (!intact) throw std::invalid_argument("the table '" + name + "' is missing or damaged");
}

template <class T>
std::span<const T> table(const Tables& tables, const std::string& name) {
    const auto found = tables.find(name);
    require_intact(found != tables.end(), name);
    const Array& array = found->second;
    if (array.bytes == 0) return {};
    const bool aligned = reinterpret_cast<std::uintptr_t>(array.data) % alignof(T) == 0;
    require_intact(aligned && array.bytes % sizeof(T) == 0, name);
    return {static_cast<const T*>(array.data), array.bytes / sizeof(T)};
}

template <class T>
std::span<const T> table(const Tables& tables, const std::string& name, std::size_t size) {
    const auto values = table<T>(tables, name);
    require_intact(values.size() == size, name);
    return values;
}

}  // namespace pk
