// Improves a partition by moving one node at a time (Fiduccia and Mattheyses 1982).
#pragma once

#include "core/cluster/graph.hpp"

namespace pk {

class Refiner {
  public:
    // Part p should weigh at most limits[p].
    Refiner(const Graph& graph, Nodes parts, Nodes limits);

    // The same partition, of the graph whose nodes are in these groups.
    Refiner(const Graph& graph, const Refiner& coarse, const Nodes& groups, Nodes limits);

    // Moves nodes from part 0 into an empty part 1, from a seed outwards, up to this weight.
    void grow(std::uint32_t seed, std::uint32_t weight);

    // Brings the parts within their limits, as far as the nodes' weights allow, then lowers the
    // cut.
    void refine();

    // The weight over the limits, then the cut: less is better.
    std::pair<std::uint32_t, double> cost() const;

    const Nodes& parts() const { return parts_; }

  private:
    struct Contact {
        float inside;           // the weight of the node's edges within its part
        std::uint32_t outside;  // how many others it has
    };
    struct Move {
        float gain;  // in the queue, perhaps only a bound on it
        std::uint32_t node, part;

        bool operator<(const Move& other) const {
            return gain != other.gain ? gain < other.gain : node < other.node;
        }
    };
    static constexpr std::uint32_t kUnknown = UINT32_MAX;

    void survey(std::uint32_t node);
    float bound(std::uint32_t node) const {
        return graph_->degrees[node] - 2 * contacts_[node].inside;
    }
    bool has_room(std::uint32_t part, std::uint32_t node) const {
        return loads_[part] + graph_->weights[node] <= limits_[part];
    }
    Move best_move(std::uint32_t node);
    void move(std::uint32_t node, std::uint32_t part);
    void enqueue(Move move);
    void enqueue_neighbours(std::uint32_t node);
    Move dequeue();
    void balance();
    double sweep();
    double search(std::size_t patience);

    const Graph* graph_;
    Nodes parts_, limits_, loads_;
    std::vector<Contact> contacts_;
    Nodes moved_in_;  // the last pass in which each node moved
    std::uint32_t pass_ = 1;
    WeightSums links_;
    std::vector<Move> queue_, undo_;
};

}  // namespace pk
