#include "core/sequence/distributions.hpp"

#include <algorithm>
#include <cmath>

#include "core/common/simd.hpp"

namespace pk {
namespace {

// Σ term(value), over a row
template <std::size_t Bytes, class Term>
PK_INLINE double sum(const double* row, std::size_t width, Term term) {
    using Doubles = Vector<double, Bytes / 8>;
    Doubles sums[4] = {};
    std::size_t i = 0;
    for (; i + Bytes / 2 <= width; i += Bytes / 2) {
        for (std::size_t r = 0; r < 4; ++r) sums[r] += term(load<Doubles>(row + i + r * Bytes / 8));
    }
    double total = lane_sum<double, Bytes / 8>((sums[0] + sums[1]) + (sums[2] + sums[3]));
    for (; i < width; ++i) total += term(row[i]);
    return total;
}

}  // namespace

void largest_error(Distributions given, double& error) {
    error = vectorized([=]<std::size_t Bytes>() PK_KERNEL {
        double largest = 0;
        for (std::size_t row = 0; row < given.rows; ++row) {
            const double total =
                sum<Bytes>(given.values + row * given.width, given.width, [](auto value) PK_KERNEL {
                    return value >= 0 ? value : decltype(value){} + INFINITY;
                });
            largest = std::max(largest, std::abs(total - 1));
        }
        return largest;
    });
}

void reestimate(Distributions old, double extra, bool keep_zeros, double* counts) {
    vectorized([=]<std::size_t Bytes>() PK_KERNEL {
        const double dropped = keep_zeros ? 0 : -1;
        for (std::size_t first = 0; first < old.rows * old.width; first += old.width) {
            double* row = counts + first;
            const double* before = old.values + first;
            for (std::size_t i = 0; i < old.width; ++i) {
                const double count = larger(row[i] + extra, 0.0);
                row[i] = before[i] > dropped ? count : 0;
            }
            const double total =
                sum<Bytes>(row, old.width, [](auto value) PK_KERNEL { return value; });
            if (total > 0) {
                for (std::size_t i = 0; i < old.width; ++i) row[i] /= total;
            } else {
                std::copy_n(before, old.width, row);
            }
        }
    });
}

}  // namespace pk
