// Text to class probabilities: what a linear model and a vote of neighbours share.
#pragma once

#include "core/classify/linear_scorer.hpp"

namespace pk {

// For each document.
struct Likeliest {
    Owned<std::int32_t> classes;
    Owned<double> probabilities;
};

class Classifier {
  public:
    virtual ~Classifier() = default;

    // The prior, if the document gives no evidence. The result lives in `memory`.
    std::span<const double> probabilities(const Document& document, ScoringMemory& memory) const;

    // documents × classes
    Owned<double> probabilities_batch(std::span<const Document> documents, int jobs) const;

    Likeliest likeliest(std::span<const Document> documents, int jobs) const;

    std::size_t classes() const { return prior_.size(); }

  protected:
    // The probabilities are multiplied by `class_weights`, unless that is empty.
    Classifier(std::span<const double> prior, std::span<const double> class_weights);

    // The probabilities before the class weights, or none if the document gives no evidence.
    virtual std::span<double> unweighted(const Document& document, ScoringMemory& memory) const = 0;

  private:
    std::vector<double> prior_, class_weights_;
};

}  // namespace pk
