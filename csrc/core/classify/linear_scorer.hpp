// Text to scores: x = scale · row · weights + bias, where the row is the text's TF-IDF weights.
//
// The tables are "weights", "scale" and "bias". The weights are 16-bit, a term's side by side, with
// kPadding zeros after the last, so that a vector load may run past the end. For three terms and
// two outputs:
//
//     weights   100 -100 | -40 40 | 0 8 | 0 0 ... 0      scale  0.01      bias  0.5 -0.5
//
// A row with 0.6 in column 0 and 0.8 in column 1 then scores
//
//     x[0] = 0.01 · (0.6 · 100 + 0.8 · -40) + 0.5 = 0.78      x[1] = -0.78
//
// With word vectors, the text's vector times "dense_weights" is added. Those are floats, with a row
// for each output. With a TextFeature, its value times "feature_weights" is added too.
#pragma once

#include "core/features/vectorizer.hpp"

namespace pk {

struct ScoringMemory {
    RowMemory row;
    Buffer<float> vector;
    Buffer<double> scores;
};

struct DocumentScores {
    std::span<double> values;
    bool has_terms;  // if not, the values are only the bias
};

// One number that another model gives a text, such as its polarity.
class TextFeature {
  public:
    virtual ~TextFeature() = default;
    virtual double value(Text text) const = 0;
};

class LinearScorer {
  public:
    static constexpr std::size_t kPadding = 16;

    // `vectors` and `feature` may be null.
    LinearScorer(const Vectorizer& vectorizer, const WordVectors* vectors,
                 const TextFeature* feature, const Tables& tables);

    std::size_t outputs() const { return bias_.size(); }

    // The result lives in `memory`.
    DocumentScores score(const Document& document, ScoringMemory& memory) const;

    // documents × outputs
    Owned<double> score_batch(std::span<const Document> documents, int jobs) const;

    // The `top` words that weigh most either way in the sum of the outputs times `mixture`.
    std::vector<WeighedWord> explain(const Document& document, std::span<const double> mixture,
                                     std::size_t top) const;

  private:
    struct Features {
        std::span<const Entry> row;
        std::span<const float> vector;  // empty if it is all zeros
        float vector_factor;            // see WordVectors::finish
    };

    Features features(const Document& document, ScoringMemory& memory) const;

    const Vectorizer& vectorizer_;
    const WordVectors* vectors_;
    const TextFeature* feature_;
    std::span<const double> bias_;
    std::span<const std::int16_t> weights_;
    double scale_;
    std::span<const float> dense_weights_;
    std::span<const double> feature_weights_;
};

// Calls visit(i, memory) for each document, on `jobs` threads.
template <class Visit>
void for_each_document(std::span<const Document> documents, int jobs, Visit visit) {
    const auto bounds = document_chunks(documents);
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<ScoringMemory> memory;
        for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) visit(i, *memory);
    });
}

}  // namespace pk
