// A trained CRF over named features. Immutable; threads may share it.
#pragma once

#include "core/common/sparse.hpp"
#include "core/sequence/items.hpp"
#include "core/sequence/lattice.hpp"

namespace pk {

// A model's tables, checked. "indptr", "indices" and "data" are a CSR matrix of weights, features
// by labels; "names" are the features', if they have any; "transitions" has (labels + 1)² scores,
// as Chain::with_edges takes them. With the labels A and B:
//
//     names "xyz"   name_ends 1 3   indptr 0 2 3   indices 0 1 1   data 0.5 -0.5 2
//
// The feature "x" adds 0.5 to A and -0.5 to B, and the feature "yz" adds 2 to B.
struct CrfTables {
    CrfTables(const Tables& tables, std::size_t labels);

    Names names;
    std::span<const std::int64_t> starts;
    std::span<const std::int32_t> weight_labels;
    std::span<const double> weights;
    std::span<const double> transitions;
};

struct TaggingMemory {
    Items items;
    Buffer<std::uint64_t> keys;
    Buffer<std::int32_t> path;
    Buffer<double> scores;
};

// Results live in `memory`. Rows of scores are `stride()` apart.
class CrfModel {
  public:
    CrfModel(const Tables& tables, std::size_t labels);

    std::size_t stride() const { return chain_.stride; }

    const std::int32_t* tag(const Items& items, TaggingMemory& memory) const;
    const double* marginals(const Items& items, TaggingMemory& memory) const;
    const double* emissions(const Items& items, TaggingMemory& memory) const;

  private:
    // A feature's weights: `count` of the table's, or a whole row of `rows_`.
    struct Weights {
        static constexpr std::uint32_t kRow = UINT32_MAX;
        std::uint32_t first, count;
    };

    Emissions score(const Items& items, Buffer<std::uint64_t>& keys, double* rows) const;

    CrfTables tables_;
    Chain chain_;
    KeyMap<Weights> features_;
    AlignedVector<double> rows_;
};

}  // namespace pk
