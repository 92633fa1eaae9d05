#include "core/sequence/crfsuite_file.hpp"

#include <array>
#include <numeric>

#include "core/sequence/crf_model.hpp"

namespace pk {
namespace {

using Word = std::uint32_t;
using Tag = std::array<char, 4>;

constexpr Tag tag(std::string_view text) { return {text[0], text[1], text[2], text[3]}; }

struct Header {
    Tag magic = tag("lCRF");
    Word size = 0;
    Tag type = tag("FOMC");
    Word version = 100, unused = 0, labels = 0, features = 0;
    Word weights_at = 0, labels_at = 0, features_at = 0, label_index_at = 0, feature_index_at = 0;
};

struct Chunk {
    Tag name;
    Word size, count;
};

struct [[gnu::packed]] Weight {
    Word is_transition, source, label;
    double value;
};
static_assert(sizeof(Weight) == 20);

// After it come the places of 256 hash tables. Places in a dictionary count from its start.
struct Dictionary {
    Tag name = tag("CQDB");
    Word size = 0, flags = 0, byte_order = 0x62445371, count = 0, by_number_at = 0;
};

constexpr std::size_t kMaxLabels = 10'000;

class Reader {
  public:
    explicit Reader(std::span<const char> bytes) : bytes_(bytes) {}

    std::string_view bytes(std::size_t at, std::size_t count) const {
        require(at <= bytes_.size() && count <= bytes_.size() - at, "it is cut short or damaged");
        return {bytes_.data() + at, count};
    }

    template <class T>
    T read(std::size_t at) const {
        return load<T>(bytes(at, sizeof(T)).data());
    }

    // A record is a name's number, its size, and its bytes with a final zero.
    void add_names(Tables& tables, const std::string& name, std::size_t at,
                   std::size_t count) const {
        const auto dictionary = read<Dictionary>(at);
        require(dictionary.name == Dictionary{}.name && dictionary.count == count,
                "a dictionary is damaged");
        const char* places = bytes(at + dictionary.by_number_at, 4 * count).data();
        const std::size_t room = bytes(at, dictionary.size).size();
        char* text = add_table<char>(tables, name + "s", room);
        auto* ends = add_table<std::int64_t>(tables, name + "_ends", count);
        std::size_t used = 0;
        for (std::size_t number = 0; number < count; ++number) {
            const std::size_t record = at + load<Word>(places + 4 * number);
            const auto [own, size] = read<std::array<Word, 2>>(record);
            require(own == number && size > 0 && used + size <= room, "a dictionary is damaged");
            used += bytes(record + 8, size - 1).copy(text + used, size - 1);
            ends[number] = static_cast<std::int64_t>(used);
        }
        tables[name + "s"].bytes = used;
    }

  private:
    std::span<const char> bytes_;
};

// Bob Jenkins's lookup3 (2006), by which CRFsuite finds a name. It covers the final zero.
Word lookup3(std::string_view name) {
    std::size_t left = name.size() + 1;
    std::array<Word, 3> s{};
    s.fill(0xDEADBEEF + static_cast<Word>(left));
    for (;; left -= 12, name.remove_prefix(12)) {
        std::array<Word, 3> block{};
        name.copy(reinterpret_cast<char*>(block.data()), 12);
        for (std::size_t i = 0; i < 3; ++i) s[i] += block[i];
        if (left <= 12) break;
        for (std::size_t i = 0; const int turn : {4, 6, 8, 16, 19, 4}) {
            Word& before = s[(i + 2) % 3];
            s[i % 3] = (s[i % 3] - before) ^ std::rotl(before, turn);
            before += s[++i % 3];
        }
    }
    for (std::size_t i = 2; const int turn : {14, 11, 25, 16, 4, 14, 24}) {
        const Word before = s[(i + 2) % 3];
        s[i % 3] = (s[i % 3] ^ before) - std::rotl(before, turn);
        ++i;
    }
    return s[2];
}

class Writer {
  public:
    std::vector<char> bytes;

    Word here() const {
        require(bytes.size() < UINT32_MAX, "the model is too large for CRFsuite's format");
        return static_cast<Word>(bytes.size());
    }

    // Returns where the zeros begin.
    Word skip(std::size_t count) {
        const Word at = here();
        bytes.resize(at + count);
        return at;
    }

    template <class T>
    void put(std::size_t at, const T& value) {
        store(&bytes[at], value);
    }

    template <class T>
    void add(const T& value) {
        put(skip(sizeof value), value);
    }

    Word add_dictionary(const Names& names) {
        struct Bucket {
            Word hash, record;
        };
        const Word start = skip(sizeof(Dictionary) + 256 * sizeof(Bucket));
        std::vector<Word> records;
        std::array<std::vector<Bucket>, 256> groups;
        for (Word number = 0; number < names.size(); ++number) {
            const std::string_view name = names[number];
            const Word hash = lookup3(name);
            records.push_back(here() - start);
            groups[hash % 256].push_back({hash, records.back()});
            add(std::array{number, static_cast<Word>(name.size() + 1)});
            const Word at = skip(name.size() + 1);
            name.copy(&bytes[at], name.size());
        }
        // Each table is half full, and probed in order.
        for (std::size_t group = 0; group < groups.size(); ++group) {
            if (groups[group].empty()) continue;
            std::vector<Bucket> table(2 * groups[group].size());
            for (const Bucket bucket : groups[group]) {
                std::size_t at = bucket.hash >> 8;
                while (table[at % table.size()].record != 0) ++at;
                table[at % table.size()] = bucket;
            }
            put(start + sizeof(Dictionary) + 8 * group,
                std::array{here() - start, static_cast<Word>(table.size())});
            for (const Bucket bucket : table) add(bucket);
        }
        const Word by_number_at = records.empty() ? 0 : here() - start;
        for (const Word record : records) add(record);
        put(start, Dictionary{.size = here() - start,
                              .count = static_cast<Word>(records.size()),
                              .by_number_at = by_number_at});
        return start;
    }

    // Entry i lists the weights [bounds[i], bounds[i + 1]). `spare` more entries stay empty.
    Word add_index(Tag name, std::span<const std::int64_t> bounds, std::size_t spare) {
        skip(-here() % 4);
        const std::size_t count = bounds.size() - 1;
        const Word start = skip(sizeof(Chunk) + 4 * (count + spare));
        for (std::size_t i = 0; i < count; ++i) {
            put(start + sizeof(Chunk) + 4 * i, here());
            add(static_cast<Word>(bounds[i + 1] - bounds[i]));
            for (auto k = bounds[i]; k < bounds[i + 1]; ++k) add(static_cast<Word>(k));
        }
        put(start, Chunk{name, here() - start, static_cast<Word>(count + spare)});
        return start;
    }
};

}  // namespace

Tables read_crfsuite(std::span<const char> bytes) {
    const Reader reader(bytes);
    require(bytes.size() >= 4 && reader.read<Tag>(0) == Header{}.magic, "it is no CRFsuite model");
    const auto header = reader.read<Header>(0);
    require(header.type == Header{}.type && header.size <= bytes.size(),
            "it is cut short or damaged");
    require(header.labels <= kMaxLabels, "it has over 10,000 labels");
    Tables model;
    reader.add_names(model, "label", header.labels_at, header.labels);
    reader.add_names(model, "name", header.features_at, header.features);

    const auto chunk = reader.read<Chunk>(header.weights_at);
    require(chunk.name == tag("FEAT"), "its weights are damaged");
    const auto weights =
        reader.bytes(header.weights_at + sizeof(Chunk), chunk.count * sizeof(Weight));
    const auto each_weight = [&](auto use) {
        for (std::size_t at = 0; at < weights.size(); at += sizeof(Weight)) {
            use(load<Weight>(&weights[at]));
        }
    };
    const std::size_t side = header.labels + 1;
    std::vector<double> transitions(side * side);
    std::vector<std::int64_t> starts(header.features + std::size_t{1});
    each_weight([&](Weight weight) {
        const Word sources = weight.is_transition != 0 ? header.labels : header.features;
        require(weight.source < sources && weight.label < header.labels, "its weights are damaged");
        if (weight.is_transition != 0) {
            transitions[weight.source * side + weight.label] = weight.value;
        } else {
            ++starts[weight.source + 1];
        }
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    auto* labels = add_table<std::int32_t>(model, "indices", starts.back());
    auto* values = add_table<double>(model, "data", starts.back());
    model["indptr"] = to_array(starts);
    model["transitions"] = to_array(std::move(transitions));
    each_weight([&](Weight weight) {
        if (weight.is_transition != 0) return;
        const std::int64_t at = starts[weight.source]++;
        labels[at] = static_cast<std::int32_t>(weight.label);
        values[at] = weight.value;
    });
    return model;
}

Owned<char> write_crfsuite(const Tables& model) {
    const Names labels(model, "label");
    const CrfTables crf(model, labels.size());
    Writer writer;
    Header header{.labels = static_cast<Word>(labels.size()),
                  .features = static_cast<Word>(crf.names.size())};
    writer.skip(sizeof header);

    header.weights_at = writer.skip(sizeof(Chunk));
    for (Word feature = 0; feature < header.features; ++feature) {
        for (auto k = crf.starts[feature]; k < crf.starts[feature + 1]; ++k) {
            writer.add(Weight{0, feature, static_cast<Word>(crf.weight_labels[k]), crf.weights[k]});
        }
    }
    std::vector<std::int64_t> bounds{crf.starts[header.features]};  // of each label's transitions
    for (Word from = 0; from < header.labels; ++from) {
        bounds.push_back(bounds.back());
        for (Word to = 0; to < header.labels; ++to) {
            const double value = crf.transitions[from * (labels.size() + 1) + to];
            if (value == 0) continue;
            writer.add(Weight{1, from, to, value});
            ++bounds.back();
        }
    }
    writer.put(header.weights_at, Chunk{tag("FEAT"), writer.here() - header.weights_at,
                                        static_cast<Word>(bounds.back())});

    header.labels_at = writer.add_dictionary(labels);
    header.features_at = writer.add_dictionary(crf.names);
    header.label_index_at = writer.add_index(tag("LFRF"), bounds, 2);
    header.feature_index_at =
        writer.add_index(tag("AFRF"), crf.starts.first(header.features + 1), 0);
    header.size = writer.here();
    writer.put(0, header);
    return to_array(std::move(writer.bytes));
}

}  // namespace pk
