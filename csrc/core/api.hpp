// The core's threads, instruction set and error handling live in the pykernel._core extension.
// pykernel._arrays reaches them through this table; see bindings/capsule.hpp.
#pragma once

#include <cstdint>

#include "core/classify/svm.hpp"
#include "core/cluster/partition.hpp"
#include "core/neighbors/live_index.hpp"
#include "core/neighbors/products.hpp"
#include "core/neighbors/similar_pairs.hpp"
#include "core/sequence/crf_trainer.hpp"
#include "core/sequence/decode.hpp"
#include "core/sequence/distributions.hpp"
#include "core/sequence/gaussian.hpp"

namespace pk {

// Each function may be called without the GIL. It returns 0, or -1 with a Python exception set.
struct Api {
    static constexpr std::uint32_t kVersion = 1;

    std::uint32_t version;
    int (*viterbi)(const ScoredSequences&, Ties, std::int32_t* path, double* scores);
    int (*best_paths)(const ScoredSequences&, std::size_t count, std::vector<Path>& paths);
    int (*forward_backward)(const ScoredSequences&, void* marginals, double* log_z);
    int (*expected_counts)(const ScoredSequences&, ExpectedCounts, double* log_z);
    int (*largest_error)(Distributions, double& error);
    int (*reestimate)(Distributions old, double extra, bool keep_zeros, double* counts);
    int (*gaussian_log_densities)(const Gaussians&, const double* points, std::size_t n_points,
                                  double* densities);
    int (*train_crf)(const CrfProblem&, float* weights, double* transitions);
    int (*train_svm)(const SvmProblem&, float* weights, float* duals);
    int (*new_cosine_index)(const IndexSource&, std::shared_ptr<LiveIndex>& index);
    int (*search_cosine_index)(const LiveIndex&, const SparseRows& queries, std::size_t& k,
                               int jobs, float* similarities, std::int64_t* ids);
    int (*add_rows)(LiveIndex&, const SparseRows&, std::int64_t& first_id);
    int (*remove_rows)(LiveIndex&, std::span<const std::int64_t> ids);
    int (*snapshot_of)(LiveIndex&, LiveIndex::Snapshot&);
    int (*columns_of)(const LiveIndex&, std::int64_t id, std::vector<std::int32_t>& columns);
    int (*find_similar_pairs)(const PairSearch&, SimilarPairs&);
    int (*new_grouped_index)(const SparseRows& centroids, const SparseRows& members,
                             std::span<const std::int64_t> bounds,
                             std::shared_ptr<const GroupedIndex>& index);
    int (*search_grouped_index)(const GroupedIndex&, const SparseRows& queries, std::size_t groups,
                                std::size_t k, int jobs, float* similarities, std::int64_t* ids);
    int (*dot_products)(const PreciseRows& queries, const PreciseRows& rows,
                        const std::int64_t* ids, std::size_t k, int jobs, double* products);
    int (*partition_graph)(const PartitionProblem&, std::size_t count, std::int32_t* parts);
    int (*split_graph)(const PartitionProblem&, std::size_t max_size, std::int32_t* parts);
};

}  // namespace pk
