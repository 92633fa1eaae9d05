// The arithmetic of jieba's keyword extraction, in its order, so that every digit agrees.
#pragma once

#include <cstdint>
#include <vector>

namespace pk::jieba {

// The places of the `count` highest weights, best first. A tie goes to the earlier.
std::vector<std::uint32_t> best_first(const std::vector<double>& weights, std::size_t count);

// Joins words that come within `span` of each other. `words` holds numbers from 0, or -1.
class WordGraph {
  public:
    WordGraph(const std::vector<std::int32_t>& words, std::size_t span);

    // The words that have an edge, in the order of their first.
    std::vector<std::int32_t> nodes;

    // Each node's TextRank, scaled to at most 1, after ten rounds over the nodes in this order.
    std::vector<double> rank(const std::vector<std::uint32_t>& order) const;

  private:
    struct Edge {
        std::uint32_t from, to;
        double count;
    };

    std::vector<Edge> edges_;
};

}  // namespace pk::jieba
