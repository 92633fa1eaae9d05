// Every pair of rows whose similarity reaches a threshold t, by prefix filtering (AllPairs:
// Bayardo, Ma and Srikant 2007; L2AP: Anastasiu and Karypis 2014).
//
// Terms are ordered rarest first, and |x≥j| is a row's length on term j and the later ones. If j is
// the first term that x and y share, then
//
//     x · y  ≤  x[j] · y[j] + |x>j| · |y>j|  ≤  |x≥j| · |y≥j|
//
// So a row is listed only under the terms where |x≥j| is still t or more: its few rarest. A list is
// sorted by that length, and is read only as far as the last bound reaches t.
#pragma once

#include "core/neighbors/cosine_index.hpp"

namespace pk {

struct PairSearch {
    const SparseRows* queries;  // null to pair the rows with each other, each pair once
    SparseRows rows;
    double threshold;  // above 0
    bool by_product;   // of the rows as they are, not their cosine
    std::size_t most;  // for one query: the highest are kept
    int jobs;
};

// A CSR matrix with a row for each query. A row's highest entries come first.
struct SimilarPairs {
    std::vector<std::int64_t> starts;
    std::vector<std::int32_t> columns;
    std::vector<float> values;
};

void find_similar_pairs(const PairSearch& search, SimilarPairs& found);

}  // namespace pk
