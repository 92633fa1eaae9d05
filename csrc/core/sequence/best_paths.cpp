// Every path is the best one with a few detours, taken from the last step back (Lawler 1972).
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/common/threads.hpp"
#include "core/sequence/lattice.hpp"

namespace pk {
namespace {

// Follows an earlier path after `step`, takes `label` there, and the best way before that.
struct Detour {
    std::size_t parent, step;
    std::int32_t label;
};

}  // namespace

std::vector<Path> Lattice::best_paths(const Emissions& emissions, std::size_t count) {
    const std::size_t steps = emissions.steps;
    Path first{std::vector<std::int32_t>(steps), 0};
    first.score = viterbi(emissions, first.labels.data());
    if (count == 0 || !std::isfinite(first.score)) return {};

    // The score of the best path through `label` at step t that goes on as `path` does, less
    // what the steps after t add.
    const auto through = [&](const Path& path, std::size_t t, std::size_t label) {
        const double best = best_[t * chain_.stride + label];
        if (t + 1 == steps) return best;
        return best + chain_.backward[path.labels[t + 1] * chain_.stride + label];
    };

    std::vector<Path> paths{std::move(first)};
    std::multimap<double, Detour, std::greater<>> detours;  // only the best that can still place
    for (std::size_t free_steps = steps; paths.size() < count;) {
        poll_interrupt();
        const Path& last = paths.back();
        for (std::size_t t = 0; t < free_steps; ++t) {
            const double own = through(last, t, last.labels[t]);
            for (std::int32_t label = 0; std::cmp_less(label, chain_.labels); ++label) {
                const double score = last.score - (own - through(last, t, label));
                if (label == last.labels[t] || score == kImpossible) continue;
                if (detours.size() == count - paths.size()) {
                    if (score <= detours.rbegin()->first) continue;
                    detours.erase(std::prev(detours.end()));
                }
                detours.emplace(score, Detour{paths.size() - 1, t, label});
            }
        }
        if (detours.empty()) break;

        const auto [score, detour] = *detours.begin();
        detours.erase(detours.begin());
        Path path{paths[detour.parent].labels, score};
        path.labels[detour.step] = detour.label;
        for (std::size_t t = detour.step; t-- > 0;) {
            std::int32_t& best = path.labels[t] = 0;
            for (std::int32_t label = 1; std::cmp_less(label, chain_.labels); ++label) {
                if (through(path, t, label) > through(path, t, best)) best = label;
            }
        }
        paths.push_back(std::move(path));
        free_steps = detour.step;
    }
    return paths;
}

}  // namespace pk
