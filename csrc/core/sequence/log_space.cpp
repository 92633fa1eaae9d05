#include <algorithm>
#include <cmath>

#include "core/common/threads.hpp"
#include "core/sequence/lattice.hpp"

namespace pk {
namespace {

// log Σ_i exp(a[i] + b[i])
double log_dot(const double* a, const double* b, std::size_t count) {
    double peak = kImpossible;
    for (std::size_t i = 0; i < count; ++i) peak = std::max(peak, a[i] + b[i]);
    if (peak == kImpossible) return kImpossible;
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += std::exp(a[i] + b[i] - peak);
    return peak + std::log(sum);
}

}  // namespace

double log_forward_backward(const Chain& chain, const Emissions& emissions, double* marginals,
                            double* pair_counts) {
    const std::size_t steps = emissions.steps;
    const std::size_t labels = chain.labels;
    const std::size_t stride = chain.stride;
    const std::vector<double> zeros(labels);
    std::vector<double> arrivals(steps * stride);
    double* alphas = marginals;
    double log_z = 0;

    // arrival[t][j] = log Σ_i exp(alpha[t-1][i] + transition[i][j])
    // alpha[t][j]   = arrival[t][j] + emission[t][j], shifted so that Σ_j exp(alpha[t][j]) = 1
    for (std::size_t t = 0; t < steps; ++t) {
        if (t % 64 == 63) poll_interrupt();
        double* alpha = alphas + t * stride;
        double* arrival = &arrivals[t * stride];
        for (std::size_t j = 0; j < labels; ++j) {
            arrival[j] = t > 0 ? log_dot(alpha - stride, &chain.backward[j * stride], labels)
                               : chain.start[j];
            alpha[j] = arrival[j] + emissions.table[emissions.row(t) * stride + j];
            if (t + 1 == steps) alpha[j] += chain.end[j];
        }
        const double total = log_dot(alpha, zeros.data(), labels);
        if (!std::isfinite(total)) return total;
        for (std::size_t j = 0; j < labels; ++j) alpha[j] -= total;
        log_z += total;
    }

    // P(i at t | j at t+1) = exp(alpha[t][i] + transition[i][j] - arrival[t+1][j])
    for (std::size_t t = steps; t-- > 0;) {
        if (t % 64 == 63) poll_interrupt();
        double* row = marginals + t * stride;
        double total = 0;
        for (std::size_t i = 0; i < labels; ++i) {
            double marginal = t + 1 == steps ? std::exp(row[i]) : 0;
            for (std::size_t j = 0; t + 1 < steps && j < labels; ++j) {
                const std::size_t next = (t + 1) * stride + j;
                if (marginals[next] == 0) continue;
                const double share = row[i] + chain.forward[i * stride + j] - arrivals[next];
                const double pair = marginals[next] * std::exp(share);
                if (pair_counts != nullptr) pair_counts[i * stride + j] += pair;
                marginal += pair;
            }
            row[i] = marginal;
            total += marginal;
        }
        for (std::size_t i = 0; i < stride; ++i) row[i] = i < labels ? row[i] / total : 0;
    }
    return log_z;
}

}  // namespace pk
