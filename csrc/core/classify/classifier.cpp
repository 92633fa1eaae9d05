#include "core/classify/classifier.hpp"

#include "core/classify/link.hpp"

namespace pk {

Classifier::Classifier(std::span<const double> prior, std::span<const double> class_weights)
    : prior_(prior.begin(), prior.end()),
      class_weights_(class_weights.begin(), class_weights.end()) {
    require_intact(!prior.empty(), "prior");
    require_intact(class_weights.empty() || class_weights.size() == prior.size(), "class_weights");
    reweigh(prior_, class_weights_);
}

std::span<const double> Classifier::probabilities(const Document& document,
                                                  ScoringMemory& memory) const {
    const std::span<double> found = unweighted(document, memory);
    if (found.empty()) return prior_;
    reweigh(found, class_weights_);
    return found;
}

Owned<double> Classifier::probabilities_batch(std::span<const Document> documents, int jobs) const {
    Owned<double> result(documents.size() * prior_.size());
    for_each_document(documents, jobs, [&](std::size_t i, ScoringMemory& memory) {
        std::ranges::copy(probabilities(documents[i], memory), &result[i * prior_.size()]);
    });
    return result;
}

Likeliest Classifier::likeliest(std::span<const Document> documents, int jobs) const {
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
