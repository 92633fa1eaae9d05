#include "core/lexicon/gated_classifier.hpp"

#include <cmath>

#include "core/common/errors.hpp"

namespace pk {
namespace {

// What is left of the logits. Both were set by judgement.
constexpr double kAfterATurn = 0.5;  // of 很好，但是……, where the rest is in unlisted words
constexpr double kWhenTorn = 0.3;    // where praise and blame cancel

}  // namespace

GatedClassifier::GatedClassifier(const LexicalScorer& scorer) : scorer_(scorer) {
    require_intact(scorer.outputs() > 2, "weights");
}

// A sum is as large for a little praise as for much praise and some blame, but means more.
double GatedClassifier::sureness(const MatchMemory& match) const {
    const double factor = match.ends_in_a_turn ? kAfterATurn : 1;
    if (scorer_.outputs() != 3) return factor;
    double net = 0;
    double gross = 0;
    for (const Mention& mention : match.mentions) {
        const double lead = scorer_.weight(mention, 1) - scorer_.weight(mention, 0);
        net += lead;
        gross += std::abs(lead);
    }
    return gross == 0 ? factor : factor * std::lerp(kWhenTorn, 1.0, std::abs(net) / gross);
}

std::span<const double> GatedClassifier::probabilities(Text text, LexicalMemory& memory) const {
    const auto scores = scorer_.score(text, memory);
    const auto feelings = scores.first(scores.size() - 1);
    const double factor = sureness(memory.match);
    for (double& value : feelings) value *= factor;
    const double none = 1 / (1 + std::exp(scores.back()));
    const double top = std::ranges::max(feelings);
    double total = 0;
    for (double& value : feelings) total += value = std::exp(value - top);
    for (double& value : feelings) value *= (1 - none) / total;
    scores.back() = none;
    return scores;
}

Owned<double> GatedClassifier::probabilities_batch(const std::vector<Text>& texts, int jobs) const {
    Owned<double> result(texts.size() * scorer_.outputs());
    for_each_text(texts, jobs, [&](std::size_t i, LexicalMemory& memory) {
        std::ranges::copy(probabilities(texts[i], memory), &result[i * scorer_.outputs()]);
    });
    return result;
}

}  // namespace pk
