// Link functions, which turn a row of scores into probabilities. pykernel/classify/calibration.py
// explains and fits their numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace pk {

// log(1 + e^x). At either end the simpler form is as close as a float could tell.
inline double softplus(double x) {
    if (x > 30) return x;
    const double odds = std::exp(std::max(x, -600.0));
    return x < -9 ? odds - odds * odds / 2 : std::log(1 + odds);
}

// x becomes softplus(x + offset + top_weight · the largest x), scaled to sum to one.
struct SoftplusLink {
    double offset;
    double top_weight;

    void to_probabilities(std::span<double> scores) const {
        const double shift = offset + top_weight * std::ranges::max(scores);
        double total = 0;
        for (double& value : scores) total += value = softplus(value + shift);
        for (double& value : scores) value /= total;
    }
};

// Multiplies each by its weight, and scales them to sum to one. With no weights it does nothing.
inline void reweigh(std::span<double> probabilities, std::span<const double> weights) {
    double total = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) total += probabilities[j] *= weights[j];
    for (std::size_t j = 0; j < weights.size(); ++j) probabilities[j] /= total;
}

}  // namespace pk
