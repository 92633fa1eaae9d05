#include "core/cluster/refiner.hpp"

#include <algorithm>
#include <cmath>

#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {

Refiner::Refiner(const Graph& graph, Nodes parts, Nodes limits)
    : graph_(&graph),
      parts_(std::move(parts)),
      limits_(std::move(limits)),
      loads_(limits_.size()),
      contacts_(graph.size()),
      moved_in_(graph.size()),
      links_(limits_.size()) {
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
        loads_[parts_[node]] += graph.weights[node];
        survey(node);
    }
}

Refiner::Refiner(const Graph& graph, const Refiner& coarse, const Nodes& groups, Nodes limits)
    : graph_(&graph),
      parts_(graph.size()),
      limits_(std::move(limits)),
      loads_(coarse.loads_),
      contacts_(graph.size()),
      moved_in_(graph.size()),
      links_(limits_.size()) {
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
        parts_[node] = coarse.parts_[groups[node]];
        contacts_[node] = {graph.degrees[node], coarse.contacts_[groups[node]].outside};
    }
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
        if (contacts_[node].outside != 0) survey(node);
    }
}

void Refiner::survey(std::uint32_t node) {
    Contact contact{};
    for (const auto [to, weight] : (*graph_)[node]) {
        const auto together = static_cast<std::uint32_t>(parts_[to] == parts_[node]);
        contact.inside += weight * static_cast<float>(together);
        contact.outside += 1 - together;
    }
    contacts_[node] = contact;
}

// To the best-connected part that has room. The last node of a part stays.
Refiner::Move Refiner::best_move(std::uint32_t node) {
    std::uint64_t best = kUnknown;  // a weight's bits, then the part
    const std::uint32_t own = parts_[node];
    const auto offer = [&](std::uint32_t part, float weight) {
        const auto allowed = static_cast<std::uint64_t>(part != own) &
                             static_cast<std::uint64_t>(has_room(part, node));
        best = larger(best,
                      (std::uint64_t{std::bit_cast<std::uint32_t>(weight)} << 32 | part) * allowed);
    };
    if (limits_.size() == 2) {
        offer(1 - own, larger(graph_->degrees[node] - contacts_[node].inside, 0x1p-120F));
    } else {
        links_.sum((*graph_)[node], parts_.data(), offer);
    }
    if (loads_[own] == graph_->weights[node]) best = kUnknown;
    return {std::bit_cast<float>(static_cast<std::uint32_t>(best >> 32)) - contacts_[node].inside,
            node, static_cast<std::uint32_t>(best)};
}

void Refiner::move(std::uint32_t node, std::uint32_t part) {
    const std::uint32_t from = std::exchange(parts_[node], part);
    loads_[from] -= graph_->weights[node];
    loads_[part] += graph_->weights[node];
    Contact own{};
    for (const auto [to, weight] : (*graph_)[node]) {
        const int joined = static_cast<int>(parts_[to] == part);
        const int change = joined - static_cast<int>(parts_[to] == from);
        contacts_[to].inside += weight * static_cast<float>(change);
        contacts_[to].outside -= change;
        own.inside += weight * static_cast<float>(joined);
        own.outside += 1 - joined;
    }
    contacts_[node] = own;
}

void Refiner::enqueue(Move move) {
    queue_.push_back(move);
    std::push_heap(queue_.begin(), queue_.end());
}

// Only those outside the node's new part have gained by its move.
void Refiner::enqueue_neighbours(std::uint32_t node) {
    for (const auto [to, weight] : (*graph_)[node]) {
        if (parts_[to] != parts_[node] && moved_in_[to] != pass_)
            enqueue({bound(to), to, kUnknown});
    }
}

// The best move of a node that has not moved in this pass; its part is kUnknown if there is none.
Refiner::Move Refiner::dequeue() {
    while (!queue_.empty()) {
        std::pop_heap(queue_.begin(), queue_.end());
        const Move queued = queue_.back();
        queue_.pop_back();
        if (moved_in_[queued.node] == pass_) continue;
        const Move found = best_move(queued.node);
        if (found.part == kUnknown) continue;
        if (queue_.empty() || found.gain >= smaller(queued.gain, queue_.front().gain)) return found;
        enqueue(found);
    }
    return {0, 0, kUnknown};
}

void Refiner::grow(std::uint32_t seed, std::uint32_t weight) {
    for (std::uint32_t tried = 0; loads_[1] < weight && tried < graph_->size();) {
        if (queue_.empty()) enqueue({0, (seed + tried++) % graph_->size(), 1});
        const Move next = dequeue();
        if (next.part != 1) continue;
        move(next.node, 1);
        moved_in_[next.node] = pass_;
        enqueue_neighbours(next.node);
    }
    queue_.clear();
    ++pass_;
}

// First across the borders, and if that is not enough, to any part with room.
void Refiner::balance() {
    const auto is_heavy = [&](std::uint32_t node) {
        return loads_[parts_[node]] > limits_[parts_[node]];
    };
    for (const bool anywhere : {false, true}) {
        if (std::ranges::equal(loads_, limits_, std::less_equal{})) return;
        for (std::uint32_t node = 0; node < graph_->size(); ++node) {
            if (!is_heavy(node)) continue;
            if (anywhere || contacts_[node].outside > 0)
                queue_.push_back({-contacts_[node].inside, node, kUnknown});
        }
        for (Move& queued : queue_) queued.gain = best_move(queued.node).gain;
        std::make_heap(queue_.begin(), queue_.end());
        std::uint32_t roomy = 0;
        while (!queue_.empty()) {
            std::pop_heap(queue_.begin(), queue_.end());
            const std::uint32_t node = queue_.back().node;
            queue_.pop_back();
            if (!is_heavy(node) || moved_in_[node] == pass_) continue;
            Move next = best_move(node);
            if (next.part == kUnknown && anywhere && loads_[parts_[node]] > graph_->weights[node]) {
                while (roomy < limits_.size() && !has_room(roomy, node)) ++roomy;
                next.part = roomy < limits_.size() ? roomy : kUnknown;
            }
            if (next.part == kUnknown) continue;
            move(node, next.part);
            moved_in_[node] = pass_;
            for (const auto [to, weight] : (*graph_)[node]) {
                if (is_heavy(to)) enqueue(best_move(to));
            }
        }
        ++pass_;
    }
}

// Makes each move that gains at once, and queues those that lose little for a search.
double Refiner::sweep() {
    constexpr float kLoss = 0.25;  // of a node's degree
    double gained = 0;
    for (std::uint32_t node = 0; node < graph_->size(); ++node) {
        if (node % 4096 == 4095) poll_interrupt();
        const float least = -kLoss * graph_->degrees[node];
        if (contacts_[node].outside == 0 || bound(node) < least) continue;
        const Move next = best_move(node);
        if (next.part == kUnknown || next.gain < least) continue;
        if (next.gain > 0 || (next.gain == 0 && loads_[next.part] < loads_[parts_[node]])) {
            move(node, next.part);
            gained += next.gain;
        } else {
            queue_.push_back(next);
        }
    }
    return gained;
}

// Makes the best queued move, even at a loss, until so many in a row have found no better cut.
// Then takes those back.
double Refiner::search(std::size_t patience) {
    double gained = 0;
    double best = 0;
    for (Move next; undo_.size() < patience && (next = dequeue()).part != kUnknown;) {
        undo_.push_back({0, next.node, parts_[next.node]});
        move(next.node, next.part);
        moved_in_[next.node] = pass_;
        enqueue_neighbours(next.node);
        gained += next.gain;
        if (gained >= best) {
            best = gained;
            undo_.clear();
        }
    }
    for (; !undo_.empty(); undo_.pop_back()) move(undo_.back().node, undo_.back().part);
    queue_.clear();
    return best;
}

void Refiner::refine() {
    balance();
    const double enough = 0.005 * cost().second;
    for (int pass = 0; pass < 3; ++pass) {
        double gained = sweep();
        std::make_heap(queue_.begin(), queue_.end());
        gained += search(std::clamp<std::size_t>(graph_->size() / 20, 8, 50));
        ++pass_;
        if (gained <= enough) break;
    }
}

std::pair<std::uint32_t, double> Refiner::cost() const {
    std::uint32_t excess = 0;
    for (std::size_t part = 0; part < loads_.size(); ++part)
        excess += loads_[part] - smaller(loads_[part], limits_[part]);
    double cut = 0;
    for (std::uint32_t node = 0; node < graph_->size(); ++node)
        cut += graph_->degrees[node] - contacts_[node].inside;
    return {excess, cut / 2};
}

}  // namespace pk
