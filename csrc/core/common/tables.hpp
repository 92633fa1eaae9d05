// Storage: the named arrays that a builder returns, a model file holds, and a predictor reads in
// place. Arguments and results are spans and structs instead.
#pragma once

#include <map>

#include "core/common/array.hpp"

namespace pk {

using Tables = std::map<std::string, Array>;

// Adds an uninitialised table.
template <class T>
T* add_table(Tables& tables, const std::string& name, std::size_t count) {
    const Owned<T> values(count);
    tables[name] = values;
    return values.begin();
}

// Tables may come from a file, so a predictor checks everything that it will index by.
inline void require_intact(bool intact, const std::string& name) {
    if (!intact) throw std::invalid_argument("the table '" + name + "' is missing or damaged");
}

template <class T>
std::span<const T> table(const Tables& tables, const std::string& name) {
    const auto found = tables.find(name);
    require_intact(found != tables.end(), name);
    return span_of<T>(found->second, name);
}

template <class T>
std::span<const T> table(const Tables& tables, const std::string& name, std::size_t size) {
    const auto values = table<T>(tables, name);
    require_intact(values.size() == size, name);
    return values;
}

}  // namespace pk
