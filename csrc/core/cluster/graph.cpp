#include "core/cluster/graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/common/perfect_hash.hpp"
#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

// A power of two that brings the weights to at most 2, so that no sum of them overflows.
float scale_of(std::span<const float> weights) {
    std::uint32_t heaviest = 0;  // as bits, among which the negative and NaN are above infinity
    for (const float weight : weights)
        heaviest = larger(heaviest, std::bit_cast<std::uint32_t>(weight + 0.0F));
    require(heaviest < std::bit_cast<std::uint32_t>(INFINITY),
            "an edge's weight must be finite and not negative");
    return std::scalbn(
        1.0F, -std::ilogb(std::clamp(std::bit_cast<float>(heaviest), 0x1p-100F, 0x1p100F)));
}

}  // namespace

Graph Graph::of(const SparseRows& adjacency) {
    require(adjacency.rows == adjacency.width, "an adjacency matrix must be square");
    require(adjacency.entries < INT32_MAX, "a graph may have at most 2 billion edges");
    adjacency.validate();
    const std::span values(adjacency.values, adjacency.starts[adjacency.rows]);
    const float scale = vectorized([&]<std::size_t Bytes>() PK_KERNEL { return scale_of(values); });

    Graph graph;
    graph.reserve(adjacency.rows, values.size());
    Edge* edges = graph.edges.data();
    std::size_t end = 0;
    std::uint64_t asymmetry = 0;  // an entry and its mirror image cancel in this sum of hashes
    for (std::uint64_t from = 0; from < adjacency.rows; ++from) {
        const SparseRow row = adjacency[from];
        float degree = 0;
        for (std::size_t k = 0; k < row.size; ++k) {
            const auto to = static_cast<std::uint32_t>(row.columns[k]);
            const float weight = row.values[k] * scale;
            if (weight == 0 || to == from) continue;
            const std::uint64_t key =
                scramble(((from + to) << 32) + std::bit_cast<std::uint32_t>(weight));
            asymmetry += (key ^ key >> 32) * (from - to);
            edges[end++] = {to, weight};
            degree += weight;
        }
        graph.finish_node(1, degree, end);
    }
    return asymmetry == 0 ? std::move(graph) : graph.mirrored();
}

Graph Graph::mirrored() const {
    const auto for_each_edge = [&](auto use) {
        for (std::uint32_t from = 0; from < size(); ++from) {
            for (const Edge edge : (*this)[from]) {
                use(from, edge);
                use(edge.to, Edge{from, edge.weight});
            }
        }
    };
    Nodes next(size() + 1);
    std::vector<float> sums(size());
    for_each_edge([&](std::uint32_t from, Edge edge) {
        ++next[from + 1];
        sums[from] += edge.weight;
    });
    std::partial_sum(next.begin(), next.end(), next.begin());
    Graph both;
    both.reserve(size(), next.back());
    for_each_edge([&](std::uint32_t from, Edge edge) { both.edges[next[from]++] = edge; });
    for (std::uint32_t node = 0; node < size(); ++node) both.finish_node(1, sums[node], next[node]);
    return both;
}

void Graph::reserve(std::size_t nodes, std::size_t edge_count) {
    starts.reserve(nodes + 1);
    weights.reserve(nodes);
    degrees.reserve(nodes);
    edges = edge_memory_.take(edge_count + 1);
}

void Graph::finish_node(std::uint32_t weight, float degree, std::size_t end) {
    starts.push_back(static_cast<std::uint32_t>(end));
    weights.push_back(weight);
    degrees.push_back(degree);
    total += weight;
}

std::uint32_t Graph::group(std::uint32_t limit, std::uint32_t first, Nodes& groups) const {
    Nodes leaders(size());
    std::iota(leaders.begin(), leaders.end(), 0);
    Nodes held = weights;  // by each leader's group
    WeightSums links(size());
    std::uint32_t stray = UINT32_MAX;  // the leader of some nodes with no edges
    for (std::uint32_t done = 0, node = first; done < size();
         ++done, node = node + 1 < size() ? node + 1 : 0) {
        if (done % 4096 == 0) poll_interrupt();
        if (held[node] != weights[node]) continue;
        std::uint64_t best = node;  // a rating's bits, then the leader
        links.sum((*this)[node], leaders.data(), [&](std::uint32_t leader, float weight) {
            const float rating = weight * weight / static_cast<float>(held[leader]);
            const std::uint64_t offer =
                std::uint64_t{std::bit_cast<std::uint32_t>(rating) + 1} << 32 | leader;
            best = larger(
                best, offer * static_cast<std::uint64_t>(held[leader] + weights[node] <= limit));
        });
        if (degrees[node] == 0) {
            if (stray == UINT32_MAX || held[stray] + weights[node] > limit) stray = node;
            best = stray;
        }
        leaders[node] = best & UINT32_MAX;
        held[node] -= weights[node];
        held[leaders[node]] += weights[node];
    }
    std::uint32_t count = 0;
    for (std::uint32_t& number : held)
        count += static_cast<std::uint32_t>(std::exchange(number, count) != 0);
    for (std::uint32_t& leader : leaders) leader = held[leader];
    groups = std::move(leaders);
    return count;
}

Graph Graph::coarsened(std::uint32_t limit, std::uint32_t first, Nodes& groups) const {
    const std::uint32_t count = group(limit, first, groups);
    Nodes bounds(count + 2), members(size());
    for (const std::uint32_t group : groups) ++bounds[group + 2];
    std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
    for (std::uint32_t node = 0; node < size(); ++node) members[bounds[groups[node] + 1]++] = node;

    Graph coarse;
    coarse.reserve(count, starts.back());
    WeightSums links(count);
    std::size_t end = 0;
    for (std::uint32_t group = 0; group < count; ++group) {
        if (group % 4096 == 0) poll_interrupt();
        std::uint32_t weight = 0;
        float degree = 0;
        const auto for_each = [&](auto add) {
            for (std::uint32_t k = bounds[group]; k < bounds[group + 1]; ++k) {
                __builtin_prefetch(&starts[members[smaller(k + 16, size() - 1)]]);
                const Edge* ahead = edges.data() + starts[members[smaller(k + 8, size() - 1)]];
                __builtin_prefetch(ahead);
                __builtin_prefetch(ahead + 8);
                add((*this)[members[k]]);
                weight += weights[members[k]];
            }
        };
        links.sum(for_each, groups.data(), [&](std::uint32_t to, float sum) {
            coarse.edges[end] = {to, sum};
            if (to == group) return;
            ++end;
            degree += sum;
        });
        coarse.finish_node(weight, degree, end);
    }
    return coarse;
}

Graph Graph::side(const Nodes& sides, std::uint32_t which, Nodes& members) const {
    Nodes numbers(size());
    std::size_t end = 0;
    members.clear();
    for (std::uint32_t node = 0; node < size(); ++node) {
        if (sides[node] != which) continue;
        numbers[node] = static_cast<std::uint32_t>(members.size());
        members.push_back(node);
        end += (*this)[node].size();
    }
    Graph part;
    part.reserve(members.size(), std::exchange(end, 0));
    for (const std::uint32_t node : members) {
        float degree = 0;
        for (const auto [to, weight] : (*this)[node]) {
            if (sides[to] != which) continue;
            part.edges[end++] = {numbers[to], weight};
            degree += weight;
        }
        part.finish_node(weights[node], degree, end);
    }
    return part;
}

}  // namespace pk
