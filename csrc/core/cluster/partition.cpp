#include "core/cluster/partition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>

#include "core/cluster/refiner.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

// What the parts should weigh.
struct Goal {
    std::vector<double> shares;
    double imbalance;

    // A coarse graph gets the slack of a node or so, which the finer ones take back.
    Nodes limits(const Graph& graph) const {
        const double slack = std::ranges::max(graph.weights) - 1;
        Nodes found;
        for (const double share : shares) {
            const double even = share * graph.total;
            const double limit =
                std::max(std::ceil(even - 1e-6) + slack, even * (1 + imbalance) + 1e-6);
            found.push_back(static_cast<std::uint32_t>(std::min<double>(limit, graph.total)));
        }
        return found;
    }
};

class Partitioner {
  public:
    // A node of the coarsest graph may weigh `lumpiness` times the mean.
    Partitioner(std::uint32_t seed, double lumpiness) : random_(seed), lumpiness_(lumpiness) {}

    // The best of `tries` runs is kept, from the first graph that is small enough to afford them.
    Refiner solve(const Graph& graph, const Goal& goal, int tries, std::uint32_t affordable) {
        if (tries > 1 && graph.size() <= affordable) {
            return best_of(tries, [&] { return solve(graph, goal, 1, 0); });
        }
        // Many parts are first cut by bisections, which coarsen for themselves.
        const auto count = static_cast<double>(goal.shares.size());
        const double small = count * (count > 2 ? 60 : 30);
        if (graph.size() <= small) return first_cut(graph, goal);

        Nodes groups;
        const double limit =
            std::min(lumpiness_ * graph.total / small, 8.0 * graph.total / graph.size());
        const Graph coarse =
            graph.coarsened(static_cast<std::uint32_t>(limit), random_() % graph.size(), groups);
        if (coarse.size() > 0.9 * graph.size()) return first_cut(graph, goal);
        Refiner fine(graph, solve(coarse, goal, tries, affordable), groups, goal.limits(graph));
        fine.refine();
        return fine;
    }

    // Bisects while `goal_for(graph, share)` gives a goal, where a half's `share` is its parent's
    // times its own. Numbers the parts from `next`.
    template <class GoalFor>
    void bisect_all(const Graph& graph, const Nodes& names, double share, int tries,
                    GoalFor goal_for, Nodes& parts, std::uint32_t& next) {
        poll_interrupt();
        const std::optional<Goal> goal = goal_for(graph, share);
        if (!goal || graph.size() < 2) {
            for (const std::uint32_t name : names) parts[name] = next;
            ++next;
            return;
        }
        const Nodes sides = solve(graph, *goal, tries, graph.size()).parts();
        for (const std::uint32_t which : {0U, 1U}) {
            Nodes members;
            const Graph half = graph.side(sides, which, members);
            for (std::uint32_t& member : members) member = names[member];
            bisect_all(half, members, share * goal->shares[which], tries, goal_for, parts, next);
        }
    }

    template <class GoalFor>
    Nodes bisect_all(const Graph& graph, int tries, GoalFor goal_for) {
        Nodes names(graph.size()), parts(graph.size());
        std::iota(names.begin(), names.end(), 0);
        std::uint32_t next = 0;
        bisect_all(graph, names, 1, tries, goal_for, parts, next);
        return parts;
    }

  private:
    template <class Run>
    static Refiner best_of(int tries, Run run) {
        Refiner best = run();
        while (--tries > 0) {
            if (Refiner other = run(); other.cost() < best.cost()) best = std::move(other);
        }
        return best;
    }

    Refiner first_cut(const Graph& graph, const Goal& goal) {
        if (goal.shares.size() == 2) {
            return best_of(3, [&] {
                Refiner cut(graph, Nodes(graph.size()), goal.limits(graph));
                cut.grow(random_() % graph.size(),
                         std::max(1U, static_cast<std::uint32_t>(goal.shares[1] * graph.total)));
                cut.refine();
                return cut;
            });
        }
        const auto count = static_cast<double>(goal.shares.size());
        const auto halve = [&](const Graph&, double share) -> std::optional<Goal> {
            const double parts = std::round(share * count);
            if (parts < 2) return {};
            const double first = std::floor(parts / 2) / parts;
            return Goal{{first, 1 - first}, goal.imbalance / std::log2(count)};
        };
        Refiner cut(graph, bisect_all(graph, 3, halve), goal.limits(graph));
        cut.refine();
        return cut;
    }

    std::mt19937 random_;
    double lumpiness_;
};

// With few nodes for each part, some may have got none.
void fill_empty(Nodes& parts, std::size_t count) {
    Nodes sizes(count);
    for (const std::uint32_t part : parts) ++sizes[part];
    auto node = parts.begin();
    for (std::uint32_t part = 0; part < count; ++part) {
        if (sizes[part] > 0) continue;
        while (sizes[*node] < 2) ++node;
        --sizes[std::exchange(*node++, part)];
    }
}

Graph checked_graph(const PartitionProblem& problem) {
    require(problem.imbalance >= 0, "the imbalance must not be negative");
    return Graph::of(problem.adjacency);
}

}  // namespace

void partition_graph(const PartitionProblem& problem, std::size_t count, std::int32_t* parts) {
    const Graph graph = checked_graph(problem);
    require(count >= 1 && count <= graph.size(), "there must be at least as many nodes as parts");
    Nodes found(graph.size());
    if (count > 1) {
        const Goal goal{std::vector(count, 1 / static_cast<double>(count)), problem.imbalance};
        found = Partitioner(problem.seed, 4).solve(graph, goal, 3, graph.size() / 100).parts();
        fill_empty(found, count);
    }
    std::ranges::copy(found, parts);
}

void split_graph(const PartitionProblem& problem, std::size_t max_size, std::int32_t* parts) {
    require(problem.imbalance < 1, "each half must keep some of the nodes");
    const auto halve = [&](const Graph& part, double) -> std::optional<Goal> {
        if (part.size() <= max_size) return {};
        return Goal{{0.5, 0.5}, problem.imbalance};
    };
    std::ranges::copy(Partitioner(problem.seed, 2).bisect_all(checked_graph(problem), 1, halve),
                      parts);
}

}  // namespace pk
