// Multilevel minimum-cut partitioning (Karypis and Kumar 1998): shrink the graph, cut the small
// one, and improve the cut at each size on the way back.
#pragma once

#include <cstdint>

#include "core/common/sparse.hpp"

namespace pk {

struct PartitionProblem {
    SparseRows adjacency;  // as Graph::of takes it
    double imbalance;      // how far a part may exceed an even share, as a fraction of that
    std::uint32_t seed;
};

// Writes each node's part. None is empty.
void partition_graph(const PartitionProblem& problem, std::size_t count, std::int32_t* parts);

// Bisects the graph, then its halves, and so on until no part has over `max_size` nodes.
void split_graph(const PartitionProblem& problem, std::size_t max_size, std::int32_t* parts);

}  // namespace pk
