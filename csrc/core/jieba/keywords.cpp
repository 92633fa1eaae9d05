#include "core/jieba/keywords.hpp"

#include <numeric>

#include "core/common/key_map.hpp"
#include "core/common/perfect_hash.hpp"

namespace pk::jieba {

std::vector<std::uint32_t> best_first(const std::vector<double>& weights, std::size_t count) {
    std::vector<std::uint32_t> places(weights.size());
    std::iota(places.begin(), places.end(), 0);
    count = std::min(count, places.size());
    // A heap stays in bounds even if a NaN spoils the order.
    std::ranges::partial_sort(
        places, places.begin() + static_cast<std::ptrdiff_t>(count),
        [&](auto a, auto b) { return weights[a] != weights[b] ? weights[a] > weights[b] : a < b; });
    places.resize(count);
    return places;
}

WordGraph::WordGraph(const std::vector<std::int32_t>& words, std::size_t span) {
    std::vector<std::uint32_t> numbers(words.size());  // of each word's node, from 1
    const auto node_of = [&](std::int32_t word) {
        if (numbers[word] == 0) {
            nodes.push_back(word);
            numbers[word] = static_cast<std::uint32_t>(nodes.size());
        }
        return numbers[word] - 1;
    };
    KeyMap<std::size_t> places;  // of each edge, from 1
    for (std::size_t i = 0; i < words.size(); ++i) {
        for (std::size_t j = i + 1; words[i] >= 0 && j < words.size() && j - i < span; ++j) {
            if (words[j] < 0) continue;
            const std::uint32_t from = node_of(words[i]);
            const std::uint32_t to = node_of(words[j]);
            std::size_t& place = places[scramble((std::uint64_t{from} + 1) << 32 | to)];
            if (place == 0) {
                edges_.push_back({from, to, 0});
                place = edges_.size();
            }
            ++edges_[place - 1].count;
        }
    }
}

// rank[n] = (1 - d) + d · Σ over n's edges (n, m) of count / (the counts of all m's edges) ·
// rank[m]
std::vector<double> WordGraph::rank(const std::vector<std::uint32_t>& order) const {
    constexpr double kDamping = 0.85;
    std::vector<double> totals(nodes.size());
    std::vector<std::size_t> starts(nodes.size() + 2);
    for (const auto [from, to, count] : edges_) {
        for (const std::uint32_t node : {from, to}) {
            totals[node] += count;
            ++starts[node + 2];
        }
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::pair<std::uint32_t, double>> links(2 * edges_.size());
    for (const auto [from, to, count] : edges_) {
        links[starts[from + 1]++] = {to, count / totals[to]};
        links[starts[to + 1]++] = {from, count / totals[from]};
    }

    if (nodes.empty()) return {};
    std::vector<double> ranks(nodes.size(), 1 / static_cast<double>(nodes.size()));
    for (int round = 0; round < 10; ++round) {
        for (const std::uint32_t node : order) {
            double sum = 0;
            for (std::size_t k = starts[node]; k < starts[node + 1]; ++k) {
                sum += links[k].second * ranks[links[k].first];
            }
            ranks[node] = (1 - kDamping) + kDamping * sum;
        }
    }
    const auto [lowest, highest] = std::ranges::minmax(ranks);
    for (double& rank : ranks) rank = (rank - lowest / 10) / (highest - lowest / 10);
    return ranks;
}

}  // namespace pk::jieba
