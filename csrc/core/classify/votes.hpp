// The vote of a query's nearest rows.
#pragma once

#include <cstdint>
#include <numeric>

#include "core/classify/link.hpp"
#include "core/common/errors.hpp"

namespace pk {

struct NeighborVote {
    std::span<const std::int32_t> classes;  // of the rows
    bool weighted;

    // Each class's share of the votes. False if nothing is similar.
    // A row with nothing in common is no neighbour, though the search must list it to fill k.
    bool tally(std::span<const float> similarities, const std::int64_t* ids,
               std::span<double> shares) const {
        std::ranges::fill(shares, 0);
        for (const float similarity : similarities) {
            const auto id = static_cast<std::size_t>(*ids++);
            require(id < classes.size() && static_cast<std::size_t>(classes[id]) < shares.size(),
                    "a neighbour has no class");
            if (similarity > 0) shares[classes[id]] += weighted ? similarity : 1;
        }
        const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
        if (total == 0) return false;
        for (double& share : shares) share /= total;
        return true;
    }
};

struct VoteCalibration {
    double floor, slope;
    SoftplusLink link;

    // The scores are slope · log(share + floor), about their mean.
    void to_probabilities(std::span<double> shares) const {
        double total = 0;
        for (double& value : shares) total += value = slope * std::log(value + floor);
        for (double& value : shares) value -= total / static_cast<double>(shares.size());
        link.to_probabilities(shares);
    }
};

}  // namespace pk
