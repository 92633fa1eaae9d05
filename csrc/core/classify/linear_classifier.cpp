#include "core/classify/linear_classifier.hpp"

namespace pk {

LinearClassifier::LinearClassifier(const LinearScorer& scorer, SoftplusLink link,
                                   std::span<const double> prior,
                                   std::span<const double> class_weights)
    : scorer_(scorer),
      link_(link),
      prior_(prior.begin(), prior.end()),
      class_weights_(class_weights.begin(), class_weights.end()) {
    require_intact(class_weights.empty() || class_weights.size() == prior.size(), "class_weights");
    require_intact(prior.size() == scorer.outputs(), "prior");
    reweigh(prior_, class_weights_);
}

std::span<const double> LinearClassifier::probabilities(const Document& document,
                                                        ScoringMemory& memory) const {
    const DocumentScores scores = scorer_.score(document, memory);
    if (!scores.has_terms) return prior_;
    link_.to_probabilities(scores.values);
    reweigh(scores.values, class_weights_);
    return scores.values;
}

Owned<double> LinearClassifier::probabilities_batch(std::span<const Document> documents,
                                                    int jobs) const {
    Owned<double> result(documents.size() * prior_.size());
    for_each_document(documents, jobs, [&](std::size_t i, ScoringMemory& memory) {
        std::ranges::copy(probabilities(documents[i], memory), &result[i * prior_.size()]);
    });
    return result;
}

Likeliest LinearClassifier::likeliest(std::span<const Document> documents, int jobs) const {
    Likeliest result{Owned<std::int32_t>(documents.size()), Owned<double>(documents.size())};
    for_each_document(documents, jobs, [&](std::size_t i, ScoringMemory& memory) {
        const auto all = probabilities(documents[i], memory);
        const auto best = std::ranges::max_element(all);
        result.classes[i] = static_cast<std::int32_t>(best - all.begin());
        result.probabilities[i] = *best;
    });
    return result;
}

}  // namespace pk
