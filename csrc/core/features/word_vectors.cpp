#include "core/features/word_vectors.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "core/common/errors.hpp"
#include "core/text/keys.hpp"

namespace pk {
namespace {

constexpr std::size_t kLongestPart = 4;  // characters

constexpr std::size_t kFloats = 8;
using Floats = Vector<float, kFloats>;

// Scales to unit length, and gives the factor.
float normalize(std::span<float> values) {
    Floats squares{};
    for (std::size_t j = 0; j < values.size(); j += kFloats) {
        const auto some = load<Floats>(&values[j]);
        squares += some * some;
    }
    const float length = std::sqrt(lane_sum<float, kFloats>(squares));
    const float factor = length > 0 ? 1 / length : 0;
    for (float& value : values) value *= factor;
    return factor;
}

}  // namespace

Tables WordVectors::build(const CharacterTable& characters, const std::vector<Text>& words,
                          std::span<const float> factors) {
    require(words.size() == factors.size(), "there must be one factor a word");
    std::map<std::uint64_t, Record> records;
    Buffer<Char> buffer;
    for (std::uint32_t row = 0; row < words.size(); ++row) {
        const auto chars = characters.fold(words[row], buffer);
        const std::uint64_t key = key_of(chars.data(), chars.size());
        records.try_emplace(key, Record{static_cast<std::uint32_t>(key), row, factors[row]});
    }
    Tables tables;
    PerfectHash::build(tables, "words", records);
    return tables;
}

WordVectors::WordVectors(const Tables& tables)
    : words_(tables, "words"),
      mean_(table<float>(tables, "mean")),
      vectors_(table<std::int8_t>(tables, "vectors")),
      stride_(round_up(mean_.size(), kLanes)),
      rows_(stride_ > 0 ? vectors_.size() / stride_ : 0) {
    require_intact(rows_ > 0 && vectors_.size() == rows_ * stride_, "vectors");
}

// Calls use(record) for a known word. An unknown Chinese one is read as its longest known parts,
// from the left.
template <class Use>
PK_INLINE void WordVectors::for_each_part(std::span<const Char> word, Use use) const {
    for (std::size_t longest = word.size(); !word.empty(); longest = kLongestPart) {
        std::size_t length = std::min(longest, word.size());
        for (;; length = std::min(length - 1, kLongestPart)) {
            const std::uint64_t key = key_of(word.data(), length);
            const Record& record = *words_.probe(key);
            if (matches(record, key)) {
                use(record);
                break;
            }
            if (word[0].kind() != Kind::kHan && word[0].kind() != Kind::kNumeral) return;
            if (length == 1) break;
        }
        word = word.subspan(length);
    }
}

PK_INLINE void WordVectors::add_rows(std::span<const Record> records, std::span<float> sum) const {
    for (std::size_t first = 0; first < stride_; first += kLanes) {
        Floats totals[kLanes / kFloats];
        std::memcpy(totals, &sum[first], sizeof totals);
        for (const Record& record : records) {
            const std::int8_t* row = &vectors_[record.row * stride_ + first];
            for (std::size_t k = 0; k < std::size(totals); ++k) {
                const auto whole = load_widened<std::int32_t, kFloats>(row + k * kFloats);
                totals[k] += __builtin_convertvector(whole, Floats) * record.factor;
            }
        }
        std::memcpy(&sum[first], totals, sizeof totals);
    }
}

// Three passes over a run of words, so that their cache misses overlap.
void WordVectors::add(const Passage& passage, const CutText& cut, std::span<float> sum) const {
    constexpr std::size_t kRun = 64;
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        Record found[kRun];
        std::size_t n_found = 0;
        const auto use = [&](const Record& record) PK_KERNEL {
            const std::int8_t* row = &vectors_[record.row * stride_];
            for (std::size_t j = 0; j < stride_; j += 64) __builtin_prefetch(row + j);
            found[n_found++] = record;
            if (n_found == kRun) add_rows({found, std::exchange(n_found, 0)}, sum);
        };
        std::uint32_t start = 0;
        for (std::size_t first = 0; first < cut.word_ends.size(); first += kRun) {
            std::span<const Char> words[kRun];
            std::uint64_t keys[kRun];
            const Record* records[kRun];
            std::size_t count = 0;
            for (std::size_t i = first; i < std::min(first + kRun, cut.word_ends.size()); ++i) {
                words[count] = cut.chars.subspan(start, cut.word_ends[i] - start);
                keys[count] = key_of(words[count].data(), words[count].size());
                records[count] = words_.probe(keys[count]);
                const bool is_mark = words[count][0].kind() == Kind::kPunctuation;
                count += !is_mark && passage.owns(cut.origin(start)) ? 1 : 0;
                start = cut.word_ends[i];
            }
            for (std::size_t i = 0; i < count; ++i) {
                if (matches(*records[i], keys[i])) {
                    use(*records[i]);
                } else if (words[i].size() > 1) {
                    for_each_part(words[i], use);
                }
            }
        }
        add_rows({found, n_found}, sum);
    });
}

float WordVectors::finish(std::span<float> sum) const {
    return vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        const float factor = normalize(sum);
        if (factor == 0) return 0.0F;
        for (std::size_t j = 0; j < mean_.size(); ++j) sum[j] -= mean_[j];
        return factor * normalize(sum);
    });
}

double WordVectors::project(std::span<const Char> word, std::span<const double> direction) const {
    double total = 0;
    if (word[0].kind() == Kind::kPunctuation) return total;
    for_each_part(word, [&](const Record& record) {
        const std::int8_t* row = &vectors_[record.row * stride_];
        total += record.factor * std::inner_product(direction.begin(), direction.end(), row, 0.0);
    });
    return total;
}

Owned<float> WordVectors::embed(const Segmenter& segmenter, std::span<const Document> documents,
                                int jobs) const {
    Owned<float> result(documents.size() * dimensions());
    const auto bounds = document_chunks(documents);
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<AnalysisMemory> memory;
        std::vector<float> sum(stride_);
        for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
            std::ranges::fill(sum, 0);
            for (std::size_t k = 0; k < Passage::count(documents[i].text); ++k) {
                const Passage passage = Passage::of(documents[i].text, k);
                add(passage, cut_passage(segmenter, documents[i], passage, *memory), sum);
            }
            finish(sum);
            std::copy_n(sum.begin(), dimensions(), &result[i * dimensions()]);
        }
    });
    return result;
}

}  // namespace pk
