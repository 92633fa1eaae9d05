// Passes over vectors as long as a model's weights.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {

// With millions of weights the time goes to memory, so each pass should do all that it can.
struct Passes {
    std::size_t size;
    int jobs;

    // Σ term(i), where a term may also update element i.
    template <class Term>
    double sum(Term term) const {
        constexpr std::size_t kBlock = 256;
        const std::size_t parts = std::clamp<std::size_t>(size >> 16, 1, std::max(jobs, 1));
        std::vector<double> totals(parts);
        parallel_for(parts, jobs, [&](std::size_t part) {
            totals[part] = vectorized([&, term]<std::size_t Bytes>() PK_KERNEL {
                const std::size_t last = size * (part + 1) / parts;
                double total = 0;
                for (std::size_t first = size * part / parts; first < last; first += kBlock) {
                    float terms[kBlock];
                    const std::size_t count = std::min(kBlock, last - first);
                    for (std::size_t i = 0; i < count; ++i) terms[i] = term(first + i);
                    std::fill(terms + count, terms + kBlock, 0.0F);
                    Vector<float, 16> sums{};
                    for (std::size_t i = 0; i < kBlock; i += 16)
                        sums += load<Vector<float, 16>>(terms + i);
                    total += lane_sum<float, 16>(sums);
                }
                return total;
            });
        });
        return std::accumulate(totals.begin(), totals.end(), 0.0);
    }
};

}  // namespace pk
