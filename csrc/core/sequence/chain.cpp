#include <algorithm>

#include "core/common/simd.hpp"
#include "core/sequence/lattice.hpp"

namespace pk {

Chain::Chain(std::size_t labels, const double* transitions, const double* start, const double* end)
    : labels(labels),
      stride(round_up(std::max<std::size_t>(labels, 1), 4)),
      forward(stride * stride, kImpossible),
      backward(forward),
      start(stride, kImpossible),
      end(stride, kImpossible),
      ranks(2 * stride),
      forward_peaks(stride, kImpossible),
      unreachable(stride, -kImpossible) {
    for (std::size_t from = 0; from < labels; ++from) {
        this->start[from] = start != nullptr ? start[from] : 0;
        this->end[from] = end != nullptr ? end[from] : 0;
        ranks[from] = static_cast<double>(stride - from);
        ranks[stride + from] = static_cast<double>(from);
        for (std::size_t to = 0; to < labels; ++to) {
            const double score = transitions[from * labels + to];
            forward[from * stride + to] = score;
            backward[to * stride + from] = score;
            forward_peaks[from] = std::max(forward_peaks[from], score);
            if (score > kImpossible) unreachable[to] = kImpossible;
        }
    }
    forward_odds = odds_of(forward, forward.size());
    backward_odds = odds_of(backward, backward.size());
    start_odds = odds_of(this->start, stride);
    end_odds = odds_of(this->end, stride);
}

Chain Chain::with_edges(std::size_t labels, const double* transitions) {
    std::vector<double> inner, end;
    for (std::size_t from = 0; from < labels; ++from, transitions += labels + 1) {
        inner.insert(inner.end(), transitions, transitions + labels);
        end.push_back(transitions[labels]);
    }
    return {labels, inner.data(), transitions, end.data()};
}

}  // namespace pk
