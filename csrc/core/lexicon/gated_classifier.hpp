// Text to the probabilities of some feelings, and last of none.
//
// A LexicalScorer gives a logit x[k] for each feeling, and then the gate g: the log odds of any.
//
//     P(k) = σ(g) · softmax(s · x)[k]        P(none) = 1 - σ(g)
//
// where s is 1, or less for a text that both praises and blames. Such a text is unsure of its side,
// and yet is not neutral.
#pragma once

#include "core/lexicon/lexical_scorer.hpp"

namespace pk {

class GatedClassifier {
  public:
    explicit GatedClassifier(const LexicalScorer& scorer);

    // The result lives in `memory`.
    std::span<const double> probabilities(Text text, LexicalMemory& memory) const;

    // texts × (feelings + 1)
    Owned<double> probabilities_batch(const std::vector<Text>& texts, int jobs) const;

  private:
    double sureness(const MatchMemory& match) const;

    const LexicalScorer& scorer_;
};

}  // namespace pk
