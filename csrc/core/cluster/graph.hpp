// An undirected graph with weighted nodes and edges, and the smaller graphs made from it.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/common/scratch.hpp"
#include "core/common/sparse.hpp"

namespace pk {

using Nodes = std::vector<std::uint32_t>;  // a list of nodes, or a number for each

struct Graph {
    struct Edge {
        std::uint32_t to;
        float weight;  // positive
    };

    // An entry (i, j) is an edge. If the matrix is not symmetric, its transpose is added to it.
    static Graph of(const SparseRows& adjacency);

    std::uint32_t size() const { return static_cast<std::uint32_t>(weights.size()); }
    std::span<const Edge> operator[](std::uint32_t node) const {
        return {edges.data() + starts[node], edges.data() + starts[node + 1]};
    }

    // Joins nodes to well-connected neighbours, in groups that weigh at most `limit`, visiting
    // them from `first` on. Returns the graph of the groups, and writes each node's.
    Graph coarsened(std::uint32_t limit, std::uint32_t first, Nodes& groups) const;

    // The graph of the nodes on one side, which it lists in `members`.
    Graph side(const Nodes& sides, std::uint32_t which, Nodes& members) const;

    Nodes starts{0};
    std::span<Edge> edges;  // each twice
    Nodes weights;
    std::vector<float> degrees;  // the weight of each node's edges
    std::uint32_t total = 0;     // of the nodes' weights

  private:
    Graph mirrored() const;
    void reserve(std::size_t nodes, std::size_t edge_count);
    void finish_node(std::uint32_t weight, float degree, std::size_t end);
    std::uint32_t group(std::uint32_t limit, std::uint32_t first, Nodes& groups) const;

    Buffer<Edge> edge_memory_;
};

// Sums weights by key, for a few keys at a time.
class WeightSums {
  public:
    explicit WeightSums(std::size_t keys) : sums_(keys), keys_(keys + 1) {}

    // use(key, the sum), for each key_of(edge.to) of the edges that `for_each` passes on.
    template <class ForEach, class Use>
    void sum(ForEach for_each, const std::uint32_t* key_of, Use use) {
        float* sums = sums_.data();
        std::uint32_t* keys = keys_.data();
        std::size_t count = 0;
        for_each([&](std::span<const Graph::Edge> edges) {
            for (const auto [to, weight] : edges) {
                const std::uint32_t key = keys[count] = key_of[to];
                count += static_cast<std::size_t>(std::bit_cast<std::uint32_t>(sums[key]) == 0);
                sums[key] += weight;
            }
        });
        for (const std::uint32_t key : std::span(keys, count))
            use(key, std::exchange(sums[key], 0));
    }

    template <class Use>
    void sum(std::span<const Graph::Edge> edges, const std::uint32_t* key_of, Use use) {
        sum([=](auto add) { add(edges); }, key_of, use);
    }

  private:
    std::vector<float> sums_;
    Nodes keys_;
};

}  // namespace pk
