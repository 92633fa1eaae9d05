#include "core/classify/linear_model.hpp"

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

template <typename Visit>
void for_each_document(std::span<const Document> documents, int jobs, Visit visit) {
    const auto bounds = document_chunks(documents);
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<PredictionMemory> memory;
        for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) visit(i, *memory);
    });
}

}  // namespace

LinearModel::LinearModel(const Vectorizer& vectorizer, const Tables& tables)
    : vectorizer_(vectorizer),
      prior_(table<double>(tables, "prior")),
      bias_(table<double>(tables, "bias", prior_.size())),
      weights_(
          table<std::int16_t>(tables, "weights", vectorizer.width() * prior_.size() + kPadding)),
      scale_(table<double>(tables, "scale", 1)[0]),
      shift_(table<Shift>(tables, "shift", 1)[0]) {
    require_intact(!prior_.empty(), "prior");
}

void LinearModel::score(std::span<const Entry> row, std::span<double> scores) const {
    const std::size_t classes = scores.size();
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        if (classes == 2) return add_columns<2>(row, weights_.data(), 2, scores);
        for (const Entry entry : row) {
            __builtin_prefetch(&weights_[entry.column * classes]);
            __builtin_prefetch(&weights_[entry.column * classes + classes]);
        }
        for (std::size_t first = 0; first < classes; first += kPadding) {
            add_columns<kPadding>(row, &weights_[first], classes, scores.subspan(first));
        }
    });
    for (std::size_t c = 0; c < classes; ++c) scores[c] = scores[c] * scale_ + bias_[c];
}

std::span<const double> LinearModel::predict(const Document& document, bool raw,
                                             PredictionMemory& memory) const {
    const auto row = vectorizer_.row(document, memory.row);
    if (row.empty() && !raw) return prior_;
    const auto scores = memory.probabilities.take(prior_.size());
    score(row, scores);
    if (!raw) shift_.to_probabilities(scores);
    return scores;
}

Tables LinearModel::predict(std::span<const Document> documents, bool raw, int jobs) const {
    Tables result;
    auto* out = add_table<double>(result, "values", documents.size() * prior_.size());
    for_each_document(documents, jobs, [&](std::size_t i, PredictionMemory& memory) {
        std::ranges::copy(predict(documents[i], raw, memory), out + i * prior_.size());
    });
    return result;
}

Tables LinearModel::likeliest(std::span<const Document> documents, int jobs) const {
    Tables result;
    auto* classes = add_table<std::int32_t>(result, "classes", documents.size());
    auto* probabilities = add_table<double>(result, "probabilities", documents.size());
    for_each_document(documents, jobs, [&](std::size_t i, PredictionMemory& memory) {
        const auto all = predict(documents[i], false, memory);
        const auto best = std::ranges::max_element(all);
        classes[i] = static_cast<std::int32_t>(best - all.begin());
        probabilities[i] = *best;
    });
    return result;
}

}  // namespace pk
