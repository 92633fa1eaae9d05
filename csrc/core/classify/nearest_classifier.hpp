// A text's row, its nearest training rows, and their calibrated vote.
#pragma once

#include "core/classify/classifier.hpp"
#include "core/classify/votes.hpp"
#include "core/neighbors/live_index.hpp"

namespace pk {

// Where to search: all of one index, or else the nearest groups of the other.
struct NeighborSource {
    const LiveIndex* exact = nullptr;
    const GroupedIndex* grouped = nullptr;
    std::size_t groups = 0;
    std::size_t k = 0;
};

class NearestClassifier final : public Classifier {
  public:
    // `row_classes` are in the index's own order, and must outlive this.
    NearestClassifier(const Vectorizer& vectorizer, NeighborSource source,
                      std::span<const std::int32_t> row_classes, VoteCalibration calibration,
                      std::span<const double> prior, std::span<const double> class_weights)
        : Classifier(prior, class_weights),
          vectorizer_(vectorizer),
          source_(source),
          vote_{row_classes, true},
          calibration_(calibration) {}

  private:
    std::span<double> unweighted(const Document& document, ScoringMemory& memory) const override;

    const Vectorizer& vectorizer_;
    NeighborSource source_;
    NeighborVote vote_;
    VoteCalibration calibration_;
};

}  // namespace pk
