// Text to scores, from the mentions of a lexicon's entries and perhaps from all its terms too.
//
// The weights have two rows for each of the matcher's entries: as it stands, and reversed. Then
//
//     x = Σ (plain · weights[entry][0] + reversed · weights[entry][1]) / n^damping + the terms' x
//
// over the text's n mentions. If 好 has the rows 1 and -1.5, then 很好 scores 1.5, and 不好 -1.5.
#pragma once

#include "core/classify/linear_scorer.hpp"
#include "core/lexicon/matcher.hpp"

namespace pk {

struct LexicalMemory {
    MatchMemory match;
    ScoringMemory terms;
    Document document;
    Buffer<double> scores;
};

class LexicalScorer final : public TextFeature {
  public:
    // `terms` may be null. It reads the matcher's words, so that a text is cut once.
    LexicalScorer(const Matcher& matcher, std::span<const float> weights, const LinearScorer* terms,
                  double damping);

    const Matcher& matcher() const { return matcher_; }
    std::size_t outputs() const { return outputs_; }

    // Results live in `memory`.
    std::span<double> score(Text text, LexicalMemory& memory) const;

    // Of a part of the text that the matcher has just read whole, given the mentions in that part.
    std::span<double> score(Text text, Span part, std::span<const Mention> mentions,
                            LexicalMemory& memory) const;

    // texts × outputs
    Owned<double> score_batch(const std::vector<Text>& texts, int jobs) const;

    double weight(const Mention& mention, std::size_t output) const {
        const float* row = &weights_[2 * outputs_ * mention.entry];
        return mention.plain * row[output] + mention.reversed * row[outputs_ + output];
    }

    // The second output's lead over the first: for polarity, the log odds of praise.
    double value(Text text) const override;

  private:
    std::span<double> cleared_scores(LexicalMemory& memory) const;
    void add(std::span<const Mention> mentions, std::span<double> scores) const;
    void finish(std::size_t n_mentions, std::span<double> scores, LexicalMemory& memory) const;

    const Matcher& matcher_;
    std::span<const float> weights_;
    const LinearScorer* terms_;
    double damping_;
    std::size_t outputs_;
};

// Calls visit(i, memory) for each text, on `jobs` threads.
template <class Visit>
void for_each_text(const std::vector<Text>& texts, int jobs, Visit visit) {
    const auto bounds = text_chunks(texts);
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<LexicalMemory> memory;
        for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) visit(i, *memory);
    });
}

}  // namespace pk
