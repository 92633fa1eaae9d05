#include "core/sequence/items.hpp"

#include "core/common/errors.hpp"

namespace pk {

void ItemRows::append(const Items& items) {
    const Names given = items.names.view();
    require(names_.view().size() + given.size() < INT32_MAX, "there are over 2 billion features");
    keys_.resize(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) numbers_.prefetch(keys_[i] = given.key(i));
    for (std::size_t i = 0; i < given.size(); ++i) {
        std::int32_t& number = numbers_[keys_[i]];
        if (number == 0) {
            names_.write(given[i]);
            names_.finish();
            number = static_cast<std::int32_t>(names_.view().size());
        }
        columns_.push_back(number - 1);
    }
    for (std::size_t t = 1; t <= items.steps(); ++t) {
        starts_.push_back(static_cast<std::int64_t>(values_.size() + items.starts[t]));
    }
    values_.insert(values_.end(), items.values.begin(), items.values.end());
}

Tables ItemRows::names() const {
    Tables tables;
    names_.add_to(tables, "name");
    return tables;
}

}  // namespace pk
