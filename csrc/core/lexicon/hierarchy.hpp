// One document through the default form of HierarchicalPolarity, in one call.
//
// pykernel/sentiment/polarity/layers.py defines the method over whole corpora, for training and for
// `explain`, and the tests hold the two to the same answer.
#pragma once

#include "core/lexicon/lexical_scorer.hpp"
#include "core/sequence/lattice.hpp"

namespace pk {

// A CRF of two labels over four features of each sentence.
struct SentenceCrf {
    static constexpr std::size_t kFeatures = 4;

    // The weights are features × 2, and the transitions 3 × 3.
    SentenceCrf(std::span<const double> weights, std::span<const double> transitions);

    std::vector<double> weights;
    Chain chain;
};

struct HierarchyWeights {
    double outer, title;             // of a paragraph, by its place
    double length_power, objective;  // of a sentence
};

class HierarchyScorer {
  public:
    HierarchyScorer(const LexicalScorer& rules, const LinearScorer& svm, SentenceCrf subjectivity,
                    SentenceCrf polarity, HierarchyWeights weights)
        : rules_(rules),
          svm_(svm),
          subjectivity_(std::move(subjectivity)),
          polarity_(std::move(polarity)),
          weights_(weights) {}

    // The weighted sum of the sentences' log odds, over the root of the sum of their weights.
    double total(Text title, Text text) const;

  private:
    struct Memory;
    struct Vote {
        double sum = 0, mass = 0;
    };

    void read(Text text, Memory& memory) const;
    Vote vote(std::size_t first, std::size_t last, Memory& memory) const;

    const LexicalScorer& rules_;
    const LinearScorer& svm_;
    SentenceCrf subjectivity_, polarity_;
    HierarchyWeights weights_;
};

}  // namespace pk
