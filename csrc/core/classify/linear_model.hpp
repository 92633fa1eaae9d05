// Text to class probabilities, from the scores x = scale · row · weights + bias.
#pragma once

#include "core/classify/calibration.hpp"
#include "core/features/vectorizer.hpp"

namespace pk {

struct PredictionMemory {
    RowMemory row;
    Buffer<double> probabilities;
};

class LinearModel {
  public:
    // Tables: "weights" (16-bit, columns × classes, then kPadding zeros), "scale", "bias", "prior",
    // and "shift": the offset and the lean.
    static constexpr std::size_t kPadding = 16;

    LinearModel(const Vectorizer& vectorizer, const Tables& tables);

    std::size_t width() const { return prior_.size(); }

    // The probabilities, which are the prior if the document has no known term; or, if `raw`, x.
    // The result lives in `memory`.
    std::span<const double> predict(const Document& document, bool raw,
                                    PredictionMemory& memory) const;

    // The same as "values", documents × classes.
    Tables predict(std::span<const Document> documents, bool raw, int jobs) const;

    // Each document's likeliest class and its probability, as "classes" and "probabilities".
    Tables likeliest(std::span<const Document> documents, int jobs) const;

  private:
    void score(std::span<const Entry> row, std::span<double> scores) const;

    const Vectorizer& vectorizer_;
    std::span<const double> prior_;
    std::span<const double> bias_;
    std::span<const std::int16_t> weights_;
    double scale_;
    Shift shift_;
};

}  // namespace pk
