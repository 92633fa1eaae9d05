// Sequences whose steps have named features.
#pragma once

#include "core/common/key_map.hpp"
#include "core/sequence/names.hpp"

namespace pk {

// One sequence. Step t has the features [starts[t], starts[t + 1]).
struct Items {
    NameList names;
    std::vector<double> values;
    std::vector<std::size_t> starts{0};

    std::size_t steps() const { return starts.size() - 1; }

    void clear() {
        names.clear();
        values.clear();
        starts.resize(1);
    }
};

// The steps of many sequences as sparse rows. Features are numbered as they first appear.
class ItemRows {
  public:
    void append(const Items& items);

    // Copies.
    OwnedCsr<double> matrix() const {
        return {to_array(starts_), to_array(columns_), to_array(values_)};
    }
    // The tables "names" and "name_ends", as a model holds them.
    Tables names() const;

  private:
    KeyMap<std::int32_t> numbers_;  // from 1
    NameList names_;
    std::vector<std::uint64_t> keys_;
    std::vector<std::int64_t> starts_{0};
    std::vector<std::int32_t> columns_;
    std::vector<double> values_;
};

}  // namespace pk
