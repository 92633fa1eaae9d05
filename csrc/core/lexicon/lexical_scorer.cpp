#include "core/lexicon/lexical_scorer.hpp"

#include <cmath>

#include "core/common/errors.hpp"

namespace pk {

LexicalScorer::LexicalScorer(const Matcher& matcher, std::span<const float> weights,
                             const LinearScorer* terms, double damping)
    : matcher_(matcher),
      weights_(weights),
      terms_(terms),
      damping_(damping),
      outputs_(weights.size() / (2 * matcher.entries())) {
    require_intact(outputs_ > 0 && weights.size() == 2 * outputs_ * matcher.entries(), "weights");
    require_intact(terms == nullptr || terms->outputs() == outputs_, "terms");
}

std::span<double> LexicalScorer::cleared_scores(LexicalMemory& memory) const {
    const auto scores = memory.scores.take(outputs_);
    std::ranges::fill(scores, 0);
    return scores;
}

void LexicalScorer::add(std::span<const Mention> mentions, std::span<double> scores) const {
    for (const Mention& mention : mentions) {
        for (std::size_t k = 0; k < outputs_; ++k) scores[k] += weight(mention, k);
    }
}

// Damps the mentions' sums, and adds the terms' scores of `memory.document`.
void LexicalScorer::finish(std::size_t n_mentions, std::span<double> scores,
                           LexicalMemory& memory) const {
    if (damping_ != 0 && n_mentions > 1) {
        const double factor = std::pow(static_cast<double>(n_mentions), -damping_);
        for (double& score : scores) score *= factor;
    }
    if (terms_ == nullptr) return;
    const auto added = terms_->score(memory.document, memory.terms).values;
    for (std::size_t k = 0; k < outputs_; ++k) scores[k] += added[k];
}

std::span<double> LexicalScorer::score(Text text, LexicalMemory& memory) const {
    const auto scores = cleared_scores(memory);
    const std::size_t passages = Passage::count(text);
    std::size_t n_mentions = 0;
    for (std::size_t passage = 0; passage < passages; ++passage) {
        matcher_.read(Passage::of(text, passage), memory.match);
        add(memory.match.mentions, scores);
        n_mentions += memory.match.mentions.size();
    }
    const TokenEnds tokens = passages == 1 ? memory.match.tokens : TokenEnds{};
    memory.document.text = text;
    memory.document.ends.assign(tokens.begin(), tokens.end());
    finish(n_mentions, scores, memory);
    return scores;
}

std::span<double> LexicalScorer::score(Text text, Span part, std::span<const Mention> mentions,
                                       LexicalMemory& memory) const {
    const auto scores = cleared_scores(memory);
    add(mentions, scores);
    Document& document = memory.document;
    document.text = text.part(part.start, part.end);
    document.ends.clear();
    auto end = std::ranges::upper_bound(memory.match.tokens, part.start);
    for (; *end < part.end; ++end) document.ends.push_back(*end - part.start);
    document.ends.push_back(part.end - part.start);
    finish(mentions.size(), scores, memory);
    return scores;
}

Owned<double> LexicalScorer::score_batch(const std::vector<Text>& texts, int jobs) const {
    Owned<double> result(texts.size() * outputs_);
    for_each_text(texts, jobs, [&](std::size_t i, LexicalMemory& memory) {
        std::ranges::copy(score(texts[i], memory), &result[i * outputs_]);
    });
    return result;
}

double LexicalScorer::value(Text text) const {
    require_intact(outputs_ > 1, "weights");
    const Scratch<LexicalMemory> memory;
    const auto scores = score(text, *memory);
    return scores[1] - scores[0];
}

}  // namespace pk
