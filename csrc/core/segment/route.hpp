// The likeliest way to cover a text with a dictionary's words.
#pragma once

#include <limits>

#include "core/common/simd.hpp"
#include "core/text/matches.hpp"

namespace pk {

inline constexpr double kNoRoute = -std::numeric_limits<double>::infinity();

// The first word of the best route from some place to the end, and that route's score.
struct Leg {
    double score;
    std::uint32_t length;
};

// best[i] = max over the words w at i of weight(w's value) + best[i + |w|]; the longest wins a tie.
//
// weight(0) is kNoRoute. `decide(i, leg, best[i + 1])` has the last word on each place, and may
// read `best` further on. `best` has room for kShort more than the text.
template <class Weight, class Decide>
PK_INLINE void find_route(const Matches& matches, double* best, std::uint32_t* lengths,
                          Weight weight, Decide decide) {
    const auto shorts = matches.shorts;
    const Matches::Long* first_long = matches.longs.data();
    const Matches::Long* next_long = first_long + matches.longs.size();
    std::fill_n(best + shorts.size(), Matches::kShort, 0);
    double after = 0;
    for (std::size_t i = shorts.size(); i-- > 0;) {
        const double two = weight(shorts[i][1]) + best[i + 2];
        const double three = weight(shorts[i][2]) + best[i + 3];
        const double four = weight(shorts[i][3]) + best[i + 4];
        const double score = larger(weight(shorts[i][0]) + after, larger(two, larger(three, four)));
        const auto if_best = [&](double candidate, std::uint32_t length) PK_KERNEL {
            return length * static_cast<std::uint32_t>(candidate >= score);
        };
        Leg leg{score,
                larger(larger(1U, if_best(two, 2)), larger(if_best(three, 3), if_best(four, 4)))};
        for (; next_long != first_long && next_long[-1].start == i; --next_long) {
            const auto [start, length, value] = next_long[-1];
            const double candidate = weight(value) + best[i + length];
            if (candidate > leg.score || (candidate == leg.score && length > leg.length)) {
                leg = {candidate, length};
            }
        }
        leg = decide(i, leg, after);
        best[i] = after = leg.score;
        lengths[i] = leg.length;
    }
}

}  // namespace pk
