#include "core/lexicon/hierarchy.hpp"

#include <array>
#include <cmath>

#include "core/common/errors.hpp"

namespace pk {
namespace {

using Features = std::array<double, SentenceCrf::kFeatures>;

struct Evidence {
    double praise = 0, blame = 0, margin = 0;
};

const double* checked(std::span<const double> transitions) {
    require_intact(transitions.size() == 9, "transitions");
    return transitions.data();
}

// Of the second label, at each step.
void find_log_odds(const SentenceCrf& crf, std::span<const Features> steps,
                   std::vector<double>& log_odds) {
    const std::size_t stride = crf.chain.stride;
    Lattice lattice(crf.chain);
    double* emissions = lattice.emission_rows(steps.size());
    double* marginals = lattice.marginal_rows(steps.size());
    std::fill_n(emissions, steps.size() * stride, kImpossible);
    for (std::size_t t = 0; t < steps.size(); ++t) {
        for (std::size_t label = 0; label < 2; ++label) {
            double score = 0;
            for (std::size_t k = 0; k < steps[t].size(); ++k)
                score += steps[t][k] * crf.weights[2 * k + label];
            emissions[t * stride + label] = score;
        }
    }
    lattice.forward_backward({emissions, steps.size()}, marginals, nullptr);
    log_odds.clear();
    for (std::size_t t = 0; t < steps.size(); ++t) {
        log_odds.push_back(
            std::log((marginals[t * stride + 1] + 1e-30) / (marginals[t * stride] + 1e-30)));
    }
}

}  // namespace

SentenceCrf::SentenceCrf(std::span<const double> weights, std::span<const double> transitions)
    : weights(weights.begin(), weights.end()), chain(Chain::with_edges(2, checked(transitions))) {
    require_intact(weights.size() == 2 * kFeatures, "weights");
}

struct HierarchyScorer::Memory {
    LexicalMemory scoring;
    std::vector<Evidence> evidence;  // of each sentence
    std::vector<Features> opinion_features, side_features;
    std::vector<double> opinions, sides;
};

void HierarchyScorer::read(Text text, Memory& memory) const {
    MatchMemory& match = memory.scoring.match;
    rules_.matcher().read(Passage::whole(text), match, true);
    memory.evidence.assign(match.sentences.size(), {});
    for (const Mention& mention : match.mentions) {
        if (mention.sentence >= memory.evidence.size()) continue;
        const double weight = rules_.weight(mention, 0);
        Evidence& evidence = memory.evidence[mention.sentence];
        (weight < 0 ? evidence.blame : evidence.praise) += std::abs(weight);
    }
    Document& sentence = memory.scoring.document;
    for (std::size_t i = 0; i < match.sentences.size(); ++i) {
        const Span span = match.sentences[i].span;
        sentence.text = text.part(span.start, span.end);
        sentence.ends.clear();
        // A text of one sentence is already cut.
        if (sentence.text.size == text.size)
            sentence.ends.assign(match.tokens.begin(), match.tokens.end());
        memory.evidence[i].margin = svm_.score(sentence, memory.scoring.terms).values[0];
    }
}

// Of the paragraph of the sentences [first, last).
HierarchyScorer::Vote HierarchyScorer::vote(std::size_t first, std::size_t last,
                                            Memory& memory) const {
    memory.opinion_features.clear();
    memory.side_features.clear();
    for (const Evidence evidence : std::span(memory.evidence).subspan(first, last - first)) {
        const double praise = std::sqrt(evidence.praise);
        const double blame = std::sqrt(evidence.blame);
        memory.opinion_features.push_back(
            {1, praise + blame > 0 ? 1.0 : 0.0, praise + blame, std::abs(evidence.margin)});
        memory.side_features.push_back({1, praise, blame, evidence.margin});
    }
    find_log_odds(subjectivity_, memory.opinion_features, memory.opinions);
    find_log_odds(polarity_, memory.side_features, memory.sides);
    Vote found;
    for (std::size_t i = 0; i < last - first; ++i) {
        const Span span = memory.scoring.match.sentences[first + i].span;
        const double weight = std::pow(span.end - span.start, weights_.length_power) *
                              (memory.opinions[i] > 0 ? 1 : weights_.objective);
        found.sum += weight * memory.sides[i];
        found.mass += weight;
    }
    return found;
}

double HierarchyScorer::total(Text title, Text text) const {
    const Scratch<Memory> memory;
    const std::vector<Sentence>& sentences = memory->scoring.match.sentences;
    Vote whole;
    for (const bool is_title : {true, false}) {
        if ((is_title ? title : text).size == 0) continue;
        read(is_title ? title : text, *memory);
        for (std::size_t first = 0; first < sentences.size();) {
            std::size_t last = first + 1;
            while (last < sentences.size() && !sentences[last].opens_paragraph) ++last;
            double weight = first == 0 || last == sentences.size() ? weights_.outer : 1;
            if (is_title) weight = weights_.title;
            const Vote paragraph = vote(first, last, *memory);
            whole.sum += weight * paragraph.sum;
            whole.mass += weight * paragraph.mass;
            first = last;
        }
    }
    return whole.sum / std::sqrt(whole.mass + 1e-9);
}

}  // namespace pk
