#include "core/classify/linear_scorer.hpp"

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

}  // namespace

LinearScorer::LinearScorer(const Vectorizer& vectorizer, const Tables& tables)
    : vectorizer_(vectorizer),
      bias_(table<double>(tables, "bias")),
      weights_(table<std::int16_t>(tables, "weights", vectorizer.width() * outputs() + kPadding)),
      scale_(table<double>(tables, "scale", 1)[0]) {
    require_intact(!bias_.empty(), "bias");
}

DocumentScores LinearScorer::score(const Document& document, ScoringMemory& memory) const {
    const std::span<const Entry> row = vectorizer_.row(document, memory.row);
    const std::size_t width = outputs();
    const auto scores = memory.scores.take(width);
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        if (width == 2) return add_columns<2>(row, weights_.data(), 2, scores);
        for (const Entry entry : row) {
            __builtin_prefetch(&weights_[entry.column * width]);
            __builtin_prefetch(&weights_[entry.column * width + width]);
        }
        for (std::size_t first = 0; first < width; first += kPadding) {
            add_columns<kPadding>(row, &weights_[first], width, scores.subspan(first));
        }
    });
    for (std::size_t j = 0; j < width; ++j) scores[j] = scores[j] * scale_ + bias_[j];
    return {scores, !row.empty()};
}

Owned<double> LinearScorer::score_batch(std::span<const Document> documents, int jobs) const {
    Owned<double> result(documents.size() * outputs());
    for_each_document(documents, jobs, [&](std::size_t i, ScoringMemory& memory) {
        std::ranges::copy(score(documents[i], memory).values, &result[i * outputs()]);
    });
    return result;
}

}  // namespace pk
