// Text to class probabilities: a LinearScorer, and then a link function.
#pragma once

#include "core/classify/linear_scorer.hpp"
#include "core/classify/link.hpp"

namespace pk {

// For each document.
struct Likeliest {
    Owned<std::int32_t> classes;
    Owned<double> probabilities;
};

class LinearClassifier {
  public:
    // The probabilities are multiplied by `class_weights`, unless that is empty.
    LinearClassifier(const LinearScorer& scorer, SoftplusLink link, std::span<const double> prior,
                     std::span<const double> class_weights);

    // The prior, if the document has no known term. The result lives in `memory`.
    std::span<const double> probabilities(const Document& document, ScoringMemory& memory) const;

    // documents × classes
    Owned<double> probabilities_batch(std::span<const Document> documents, int jobs) const;

    Likeliest likeliest(std::span<const Document> documents, int jobs) const;

  private:
    const LinearScorer& scorer_;
    SoftplusLink link_;
    std::vector<double> prior_, class_weights_;
};

}  // namespace pk
