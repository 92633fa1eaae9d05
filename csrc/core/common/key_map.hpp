// A growing hash table whose keys are already well-mixed 64-bit hashes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/common/aligned.hpp"

namespace pk {

template <class Value>
class KeyMap {
  public:
    struct Slot {
        std::uint64_t key;  // 0 if vacant
        Value value;
    };

    explicit KeyMap(std::size_t expected = 0)
        : bits_(std::bit_width(2 * expected + 64)), slots_(std::size_t{1} << bits_) {}

    void prefetch(std::uint64_t key) const { __builtin_prefetch(&slots_[key >> (64 - bits_)]); }

    // Value{} if the key is absent.
    const Value& find(std::uint64_t key) const { return slots_[place(key)].value; }

    // Adds Value{} if the key is absent. The reference lasts until the next call.
    Value& operator[](std::uint64_t key) {
        if (2 * size_ >= slots_.size()) grow();
        Slot& slot = slots_[place(key)];
        size_ += slot.key == 0 ? 1 : 0;
        slot.key = stored(key);
        return slot.value;
    }

    const AlignedVector<Slot>& slots() const { return slots_; }

  private:
    static std::uint64_t stored(std::uint64_t key) { return std::max<std::uint64_t>(key, 1); }

    std::size_t place(std::uint64_t key) const {
        std::size_t at = key >> (64 - bits_);
        while (slots_[at].key != stored(key) && slots_[at].key != 0)
            at = (at + 1) & (slots_.size() - 1);
        return at;
    }

    void grow() {
        AlignedVector<Slot> old(std::size_t{1} << (bits_ + 1));
        old.swap(slots_);
        ++bits_;
        for (const Slot& slot : old) {
            if (slot.key != 0) slots_[place(slot.key)] = slot;
        }
    }

    std::size_t bits_;
    AlignedVector<Slot> slots_;
    std::size_t size_ = 0;
};

}  // namespace pk
