// A LinearScorer, and then a link function.
#pragma once

#include "core/classify/classifier.hpp"
#include "core/classify/link.hpp"

namespace pk {

class LinearClassifier final : public Classifier {
  public:
    LinearClassifier(const LinearScorer& scorer, SoftplusLink link, std::span<const double> prior,
                     std::span<const double> class_weights)
        : Classifier(prior, class_weights), scorer_(scorer), link_(link) {
        require_intact(prior.size() == scorer.outputs(), "prior");
    }

  private:
    std::span<double> unweighted(const Document& document, ScoringMemory& memory) const override {
        const DocumentScores scores = scorer_.score(document, memory);
        if (!scores.has_terms) return {};
        link_.to_probabilities(scores.values);
        return scores.values;
    }

    const LinearScorer& scorer_;
    SoftplusLink link_;
};

}  // namespace pk
