// Gives each key of a fixed set its own slot, so a lookup is one probe and no branch.
// Hash and displace: keys fall into buckets, and each bucket's pilot steers its keys to free slots.
//
// With 4 pilots and 20 records, a key whose top bits are 10 is in bucket 2. If pilots[2] is 7, its
// record is at steer(key, 7, 20). The builder tried the pilots 0, 1, 2 and so on for that bucket,
// and 7 was the first that sent all its keys to free slots.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/common/tables.hpp"

namespace pk {

// One to one, and spreads every bit of the key into the high bits.
constexpr std::uint64_t scramble(std::uint64_t key) { return key * 0x9E3779B97F4A7C15; }

// One to one, and spreads every bit of the key into all bits.
constexpr std::uint64_t mix(std::uint64_t key) {
    key = scramble(key ^ (key >> 31));
    return (key ^ (key >> 29)) * 0xBF58476D1CE4E5B9;
}

class PerfectHash {
  public:
    // Keys must differ and be well mixed.
    static std::vector<std::uint16_t> find_pilots(std::span<const std::uint64_t> keys,
                                                  std::size_t slots);

    // Adds the tables `name` and `name`_pilots, in which records[i] is at the slot of keys[i].
    template <class Record>
    static void build(Tables& tables, const std::string& name, std::span<const std::uint64_t> keys,
                      std::span<const Record> records, Record vacant) {
        std::vector<Record> slots(keys.size() + keys.size() / 32 + 16, vacant);
        auto pilots = find_pilots(keys, slots.size());
        const PerfectHash hash(pilots, slots.size());
        for (std::size_t i = 0; i < keys.size(); ++i) slots[hash.slot(keys[i])] = records[i];
        tables[name] = to_array(std::move(slots));
        tables[name + "_pilots"] = to_array(std::move(pilots));
    }

    template <class Record>
    static void build(Tables& tables, const std::string& name,
                      const std::map<std::uint64_t, Record>& by_key) {
        std::vector<std::uint64_t> keys;
        std::vector<Record> records;
        for (const auto& [key, record] : by_key) {
            keys.push_back(key);
            records.push_back(record);
        }
        build<Record>(tables, name, keys, records, {});
    }

    PerfectHash(std::span<const std::uint16_t> pilots, std::size_t slots)
        : pilots_(pilots), slots_(slots) {}

    // Some slot, also for a key outside the set.
    std::size_t slot(std::uint64_t key) const {
        return steer(key, pilots_[scale(key, pilots_.size())], slots_);
    }

  private:
    static std::size_t scale(std::uint64_t hash, std::size_t range) {
        return ((hash >> 32) * range) >> 32;
    }
    static std::size_t steer(std::uint64_t key, std::uint64_t pilot, std::size_t slots) {
        return scale((key ^ scramble(pilot)) * 0xD6E8FEB86659FD93, slots);
    }

    std::span<const std::uint16_t> pilots_;
    std::size_t slots_;
};

// Reads what PerfectHash::build wrote. A record holds enough of its key to tell a hit from a miss.
template <class Record>
class StaticMap {
  public:
    StaticMap(const Tables& tables, const std::string& name)
        : records_(table<Record>(tables, name)),
          hash_(table<std::uint16_t>(tables, name + "_pilots"), records_.size()) {
        require_intact(!records_.empty() && tables.at(name + "_pilots").bytes > 0, name);
    }

    // Starts to fetch the record: probe for many keys first, then read.
    const Record* probe(std::uint64_t key) const {
        const Record* record = &records_[hash_.slot(key)];
        __builtin_prefetch(record);
        return record;
    }

    std::span<const Record> records() const { return records_; }

  private:
    std::span<const Record> records_;
    PerfectHash hash_;
};

}  // namespace pk
