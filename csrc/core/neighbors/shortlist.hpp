// Picking the rows that may be among the k best, from scores that are only estimates.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/common/scratch.hpp"
#include "core/common/simd.hpp"

namespace pk {

inline constexpr std::size_t kFew = 64;  // so many values are ranked by comparing them all

struct Hit {
    float score;
    std::uint32_t row;

    bool operator<(const Hit& other) const {
        return score != other.score ? score > other.score : row < other.row;
    }
};

// The rows whose estimated score is within a margin of the k-th best estimate.
class Shortlist {
  public:
    void reset(std::size_t k, float margin) {
        hits_.clear();
        k_ = k;
        margin_ = margin;
        floor_ = -INFINITY;
    }

    float floor() const { return floor_; }
    std::vector<Hit>& hits() { return hits_; }

    // Each peak is the score of a different row, so the k-th best row scores at least the k-th.
    PK_INLINE void set_floor(std::span<const float> peaks) {
        if (peaks.size() >= k_) floor_ = std::max(floor_, kth_largest(peaks) - margin_);
    }

    PK_INLINE void offer(std::span<Hit> offered) {
        const auto kept = keep_above_floor(offered);
        hits_.insert(hits_.end(), kept.begin(), kept.end());
    }

    // Once all rows have been offered, their own scores give the true floor.
    PK_INLINE void tighten() {
        const auto scores = scores_.take(hits_.size());
        std::ranges::transform(hits_, scores.begin(), &Hit::score);
        set_floor(scores);
        hits_.resize(keep_above_floor(hits_).size());
    }

  private:
    PK_INLINE std::span<Hit> keep_above_floor(std::span<Hit> hits) const {
        std::size_t kept = 0;
        for (const Hit hit : hits) {
            hits[kept] = hit;
            kept += static_cast<std::size_t>(hit.score >= floor_);
        }
        return hits.first(kept);
    }

    PK_INLINE float kth_largest(std::span<const float> values) {
        if (values.size() > kFew) {
            const auto copy = copy_.take(values.size());
            std::ranges::copy(values, copy.begin());
            std::ranges::nth_element(copy, copy.begin() + static_cast<std::ptrdiff_t>(k_ - 1),
                                     std::greater{});
            return copy[k_ - 1];
        }
        // The largest value that k values reach. Quadratic, but in vectors and with no branch.
        std::uint32_t reached[kFew] = {};
        const auto own = copy_.take(kFew);
        std::fill(std::ranges::copy(values, own.begin()).out, own.end(), -INFINITY);
        for (std::size_t first = 0; first < values.size(); first += 16) {
            for (const float value : values) {
#pragma GCC unroll 1  // or GCC unrolls it before it would vectorise it
                for (std::size_t i = first; i < first + 16; ++i)
                    reached[i] += value >= own[i] ? 1 : 0;
            }
        }
        float kth = -INFINITY;
        for (std::size_t i = 0; i < values.size(); ++i) {
            kth = larger(kth, reached[i] >= k_ ? own[i] : -INFINITY);
        }
        return kth;
    }

    std::vector<Hit> hits_;
    Buffer<float> scores_, copy_;
    std::size_t k_ = 0;
    float margin_ = 0;
    float floor_ = 0;
};

}  // namespace pk
