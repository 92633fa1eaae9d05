// Lists of byte strings, stored end to end.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/common/perfect_hash.hpp"
#include "core/common/simd.hpp"

namespace pk {

// As the tables `name`s and `name`_ends hold them. "ab", "" and "c" are "abc" and 2 2 3.
class Names {
  public:
    Names(std::span<const char> bytes, std::span<const std::int64_t> ends)
        : bytes_(bytes), ends_(ends) {}

    Names(const Tables& tables, const std::string& name)
        : Names(table<char>(tables, name + "s"), table<std::int64_t>(tables, name + "_ends")) {
        const bool inside = ends_.empty() || (ends_[0] >= 0 && ends_.back() <= std::ssize(bytes_));
        require_intact(inside && std::ranges::is_sorted(ends_), name + "_ends");
    }

    std::size_t size() const { return ends_.size(); }

    std::string_view operator[](std::size_t i) const {
        return {bytes_.data() + (i > 0 ? ends_[i - 1] : 0), bytes_.data() + ends_[i]};
    }

    // A hash that stands for the name. No file holds one.
    std::uint64_t key(std::size_t i) const {
        const std::string_view name = (*this)[i];
        const char* at = name.data();
        std::size_t left = name.size();
        std::uint64_t key = scramble(left + 1);
        const auto absorb = [&](Vector<std::uint64_t, 2> words) {
            key = mix(mix(key ^ words[0]) ^ words[1]);
        };
        for (; left > 16; left -= 16, at += 16) absorb(load<Vector<std::uint64_t, 2>>(at));

        // Reading past the name and masking is quicker than branching on its length.
        Vector<char, 16> tail{};
        if (bytes_.data() + bytes_.size() - at >= 16) [[likely]] {
            constexpr Vector<char, 16> kPlaces{0, 1, 2,  3,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 14, 15};
            tail = kPlaces < static_cast<char>(left) ? load<Vector<char, 16>>(at) : tail;
        } else if (left > 0) {
            std::memcpy(&tail, at, left);
        }
        absorb(load<Vector<std::uint64_t, 2>>(&tail));
        return key;
    }

  private:
    std::span<const char> bytes_;
    std::span<const std::int64_t> ends_;
};

class NameList {
  public:
    void clear() {
        ends_.clear();
        used_ = 0;
    }

    // Room for `count` more bytes of the name being written; `advance` says where they end.
    char* room(std::size_t count) {
        if (used_ + count > bytes_.size()) [[unlikely]] {
            bytes_.resize(2 * (used_ + count) + 16);
        }
        return bytes_.data() + used_;
    }
    void advance(const char* end) { used_ = end - bytes_.data(); }
    void write(std::string_view part) { advance(std::ranges::copy(part, room(part.size())).out); }
    void finish() { ends_.push_back(static_cast<std::int64_t>(used_)); }

    // Removes the name being written, and returns it.
    std::string take_unfinished() {
        const std::size_t start = ends_.empty() ? 0 : ends_.back();
        return {bytes_.data() + start, bytes_.data() + std::exchange(used_, start)};
    }

    Names view() const { return {bytes_, ends_}; }

    void add_to(Tables& tables, const std::string& name) const {
        tables[name + "s"] = to_array(std::vector(bytes_.data(), bytes_.data() + used_));
        tables[name + "_ends"] = to_array(ends_);
    }

  private:
    std::vector<char> bytes_;
    std::vector<std::int64_t> ends_;
    std::size_t used_ = 0;
};

}  // namespace pk
