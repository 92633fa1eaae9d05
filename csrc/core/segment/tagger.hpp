// The part that differs from one segmenter to the next.
#pragma once

#include <memory>

#include "core/text/units.hpp"

namespace pk {

// Units [first, last) that must come out as one token.
struct FixedWord {
    std::size_t first, last;
};

// Groups units into tokens.
class Tagger {
  public:
    virtual ~Tagger() = default;

    // Sets is_last[i] to 1 if unit i ends a token, else to 0. A gap is a token of its own, unless
    // it is inside one of `fixed`, which are in order and do not overlap.
    virtual void tag(Units units, std::span<const FixedWord> fixed,
                     std::span<std::uint8_t> is_last) const = 0;

    // Whether the tagger learnt from this word.
    virtual bool knows(std::span<const Char> /*word*/) const { return false; }

    // How likely it is that these units are one token, given that the tagger made them one.
    virtual double confidence(std::span<const Symbol> /*symbols*/, FixedWord /*word*/) const {
        return 1;
    }
};

}  // namespace pk
