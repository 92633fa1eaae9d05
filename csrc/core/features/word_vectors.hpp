// A text's vector: the weighted sum of its words' vectors, less the corpus's mean, at unit length.
//
// "vectors" has a row of bytes for each word, padded to whole vectors. "words" finds a word's row
// and its factor, which scales the bytes to unit length and then by the word's weight. If 外卖 has
// the unit vector (0.6, -0.8) and the weight 5, its row is (95, -127) and its factor 5 / 158.6.
// "mean" is the mean of the corpus's unit sums.
#pragma once

#include "core/features/analyzer.hpp"

namespace pk {

class WordVectors {
  public:
    static constexpr std::size_t kLanes = 32;  // a row's size is a multiple of this

    // The hash table "words". Word i has row i; of words that fold alike, the first holds.
    static Tables build(const CharacterTable& characters, const std::vector<Text>& words,
                        std::span<const float> factors);

    explicit WordVectors(const Tables& tables);

    std::size_t dimensions() const { return mean_.size(); }
    std::size_t stride() const { return stride_; }

    // Adds the words that begin in the passage's own stretch to `sum`, which has `stride` floats.
    void add(const Passage& passage, const CutText& cut, std::span<float> sum) const;

    // Turns a sum into the text's vector, and gives what it multiplied the sum by. A sum of zeros
    // stays as it is, and gives 0.
    float finish(std::span<float> sum) const;

    // What one word adds to a sum's product with `direction`.
    double project(std::span<const Char> word, std::span<const double> direction) const;

    // documents × dimensions
    Owned<float> embed(const Segmenter& segmenter, std::span<const Document> documents,
                       int jobs) const;

    struct Record {
        std::uint32_t fingerprint, row;
        float factor;
    };

  private:
    bool matches(const Record& record, std::uint64_t key) const {
        return record.fingerprint == static_cast<std::uint32_t>(key) && record.row < rows_;
    }

    template <class Use>
    void for_each_part(std::span<const Char> word, Use use) const;
    void add_rows(std::span<const Record> records, std::span<float> sum) const;

    StaticMap<Record> words_;
    std::span<const float> mean_;
    std::span<const std::int8_t> vectors_;
    std::size_t stride_, rows_;
};

}  // namespace pk
