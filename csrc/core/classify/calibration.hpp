// Scores to probabilities; pykernel/classify/calibration.py explains and fits the numbers.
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

// Model files hold these.
struct Shift {
    double offset, lean;

    // x becomes softplus(x + offset + lean · the largest x), scaled to sum to one.
    void to_probabilities(std::span<double> scores) const {
        const double shift = offset + lean * std::ranges::max(scores);
        double total = 0;
        for (double& value : scores) total += value = softplus(value + shift);
        for (double& value : scores) value /= total;
    }
};

}  // namespace pk
