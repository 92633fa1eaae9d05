#include "core/sequence/gaussian.hpp"

#include <algorithm>

#include "core/common/aligned.hpp"
#include "core/common/simd.hpp"
#include "core/common/threads.hpp"

namespace pk {

// A vector's lanes are points, so that any number of dimensions fills them.
void gaussian_log_densities(const Gaussians& gaussians, const double* points, std::size_t n_points,
                            double* densities) {
    constexpr std::size_t kBlock = 16;
    const std::size_t size = gaussians.dimensions;
    AlignedVector<double> block(size * kBlock);  // [dimension][point]
    AlignedVector<double> centred(size * kBlock);
    vectorized([&]<std::size_t Bytes>() PK_KERNEL {
        constexpr std::size_t kLanes = Bytes / sizeof(double);
        using Doubles = Vector<double, kLanes>;
        constexpr std::size_t kVectors = kBlock / kLanes;
        for (std::size_t first = 0; first < n_points; first += kBlock) {
            if (first % (1 << 16) == 0) poll_interrupt();
            const std::size_t count = std::min(kBlock, n_points - first);
            for (std::size_t t = 0; t < count; ++t) {
                for (std::size_t i = 0; i < size; ++i)
                    block[i * kBlock + t] = points[(first + t) * size + i];
            }
            for (std::size_t k = 0; k < gaussians.count; ++k) {
                Doubles squares[kVectors] = {};
                for (std::size_t i = 0; i < size; ++i) {
                    const std::size_t row = k * size + i;
                    const double* weights =
                        gaussians.whiteners + (gaussians.is_full ? row * size + i : row);
                    Doubles white[kVectors];
                    for (std::size_t v = 0; v < kVectors; ++v) {
                        const Doubles offset =
                            load<Doubles>(&block[i * kBlock + v * kLanes]) - gaussians.means[row];
                        store(&centred[i * kBlock + v * kLanes], offset);
                        white[v] = offset * *weights;
                    }
                    for (std::size_t j = 0; gaussians.is_full && j < i; ++j) {
                        for (std::size_t v = 0; v < kVectors; ++v) {
                            white[v] +=
                                load<Doubles>(&centred[j * kBlock + v * kLanes]) * (weights - i)[j];
                        }
                    }
                    for (std::size_t v = 0; v < kVectors; ++v) squares[v] += white[v] * white[v];
                }
                for (std::size_t t = 0; t < count; ++t) {
                    densities[(first + t) * gaussians.count + k] =
                        gaussians.constants[k] - squares[t / kLanes][t % kLanes] / 2;
                }
            }
        }
    });
}

}  // namespace pk
