#include "core/classify/linear_scorer.hpp"

#include <numeric>

#include "core/common/errors.hpp"
#include "core/common/simd.hpp"

namespace pk {
namespace {

// sums[j] = Σ value · weights[column][j], for j below Lanes. It may read into the next row.
template <std::size_t Lanes>
PK_INLINE void add_columns(std::span<const Entry> row, const std::int16_t* weights,
                           std::size_t stride, std::span<double> sums) {
    float totals[Lanes] = {};
    for (const Entry entry : row) {
        const std::int16_t* from = weights + entry.column * stride;
#pragma GCC unroll 1  // or GCC unrolls it before it would vectorise it
        for (std::size_t j = 0; j < Lanes; ++j)
            totals[j] += static_cast<float>(from[j]) * entry.value;
    }
    std::copy_n(totals, std::min(Lanes, sums.size()), sums.begin());
}

// The size is a multiple of WordVectors::kLanes.
PK_INLINE float dot(std::span<const float> vector, const float* other) {
    using Floats = Vector<float, 8>;
    Floats sums[WordVectors::kLanes / 8] = {};
    for (std::size_t first = 0; first < vector.size(); first += WordVectors::kLanes) {
        for (std::size_t k = 0; k < std::size(sums); ++k) {
            sums[k] += load<Floats>(&vector[first + 8 * k]) * load<Floats>(other + first + 8 * k);
        }
    }
    return lane_sum<float, 8>((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

}  // namespace

LinearScorer::LinearScorer(const Vectorizer& vectorizer, const WordVectors* vectors,
                           const TextFeature* feature, const Tables& tables)
    : vectorizer_(vectorizer),
      vectors_(vectors),
      feature_(feature),
      bias_(table<double>(tables, "bias")),
      weights_(table<std::int16_t>(tables, "weights", vectorizer.width() * outputs() + kPadding)),
      scale_(table<double>(tables, "scale", 1)[0]) {
    require_intact(!bias_.empty(), "bias");
    if (vectors != nullptr) {
        dense_weights_ = table<float>(tables, "dense_weights", outputs() * vectors->stride());
    }
    if (feature != nullptr) feature_weights_ = table<double>(tables, "feature_weights", outputs());
}

LinearScorer::Features LinearScorer::features(const Document& document,
                                              ScoringMemory& memory) const {
    if (vectors_ == nullptr) return {vectorizer_.row(document, memory.row), {}, 0};
    const auto vector = memory.vector.take(vectors_->stride());
    std::ranges::fill(vector, 0);
    const auto row = vectorizer_.row(document, memory.row, {vectors_, vector});
    const float factor = vectors_->finish(vector);
    return {row, vector.first(factor > 0 ? vector.size() : 0), factor};
}

DocumentScores LinearScorer::score(const Document& document, ScoringMemory& memory) const {
    const Features found = features(document, memory);
    const std::span<const Entry> row = found.row;
    const std::size_t width = outputs();
    const auto scores = memory.scores.take(width);
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        if (width == 2) return add_columns<2>(row, weights_.data(), 2, scores);
        if (width <= 4) return add_columns<4>(row, weights_.data(), width, scores);
        if (width <= 8) return add_columns<8>(row, weights_.data(), width, scores);
        for (const Entry entry : row) {
            __builtin_prefetch(&weights_[entry.column * width]);
            __builtin_prefetch(&weights_[entry.column * width + width]);
        }
        for (std::size_t first = 0; first < width; first += kPadding) {
            add_columns<kPadding>(row, &weights_[first], width, scores.subspan(first));
        }
    });
    for (std::size_t j = 0; j < width; ++j) scores[j] = scores[j] * scale_ + bias_[j];
    if (!found.vector.empty()) {
        vectorized([&]<std::size_t Bytes>() PK_KERNEL {
            for (std::size_t j = 0; j < width; ++j) {
                scores[j] += dot(found.vector, &dense_weights_[j * found.vector.size()]);
            }
        });
    }
    const double value = feature_ == nullptr ? 0 : feature_->value(document.text);
    for (std::size_t j = 0; j < feature_weights_.size(); ++j)
        scores[j] += value * feature_weights_[j];
    return {scores, !row.empty() || !found.vector.empty() || value != 0};
}

std::vector<WeighedWord> LinearScorer::explain(const Document& document,
                                               std::span<const double> mixture,
                                               std::size_t top) const {
    require(mixture.size() == outputs(), "there must be one share an output");
    const Scratch<ScoringMemory> memory;
    const Features found = features(document, *memory);
    std::vector<std::int32_t> columns;
    std::vector<double> weights;
    for (const Entry entry : found.row) {
        const std::int16_t* row = &weights_[entry.column * outputs()];
        const double weight = std::inner_product(mixture.begin(), mixture.end(), row, 0.0);
        columns.push_back(static_cast<std::int32_t>(entry.column));
        weights.push_back(entry.value * weight * scale_);
    }
    if (found.vector.empty()) return vectorizer_.weigh_words(document, columns, weights, {}, top);

    std::vector<double> direction(found.vector.size());
    for (std::size_t k = 0; k < dense_weights_.size(); ++k) {
        const double share = mixture[k / direction.size()] * found.vector_factor;
        direction[k % direction.size()] += share * dense_weights_[k];
    }
    const auto by_vector = [&](auto word) { return vectors_->project(word, direction); };
    return vectorizer_.weigh_words(document, columns, weights, by_vector, top);
}

Owned<double> LinearScorer::score_batch(std::span<const Document> documents, int jobs) const {
    Owned<double> result(documents.size() * outputs());
    for_each_document(documents, jobs, [&](std::size_t i, ScoringMemory& memory) {
        std::ranges::copy(score(documents[i], memory).values, &result[i * outputs()]);
    });
    return result;
}

}  // namespace pk
