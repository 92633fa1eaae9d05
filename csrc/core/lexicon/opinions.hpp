// Finds what a text judges, and the words that judge it.
//
// A clause is parted wherever a noun begins a second verdict. The polarity model scores each part,
// and in one that holds an opinion the verdict is its weightiest mention, or else its adjective.
// The aspect is that mention's subject, or else the nearest noun:
//
//     物流很快质量不好，送了两个小时
//     part           aspect   opinion    score
//     物流很快       物流     很快        +
//     质量不好       质量     不好        -
//     送了两个小时   送       两个小时    -     with no noun, the verb is what is judged
#pragma once

#include "core/lexicon/lexical_scorer.hpp"
#include "core/segment/pos_tagger.hpp"

namespace pk {

// What a part of speech does in an opinion.
enum class WordClass : std::uint8_t {
    kOther,
    kNoun,
    kVerb,
    kAdjective,
    kNumber,
    kParticle,
    kPause
};

struct Opinion {
    using Stored = std::uint32_t;
    std::uint32_t text;
    Span part, aspect, verdict;  // the aspect is empty if none is named
    std::uint32_t is_positive;
    std::uint32_t per_mille;  // how sure the model is of that side
};

class OpinionFinder {
  public:
    // `classes` has a WordClass for each of the tagger's tags. It shares the scorer's segmenter.
    OpinionFinder(const LexicalScorer& polarity, const PosTagger& tagger,
                  std::span<const std::uint8_t> classes);

    Owned<Opinion> find(const std::vector<Text>& texts, int jobs) const;

  private:
    const LexicalScorer& polarity_;
    const PosTagger& tagger_;
    std::array<WordClass, 256> classes_{};
};

}  // namespace pk
