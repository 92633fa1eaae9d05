#include "core/classify/nearest_classifier.hpp"

namespace pk {
namespace {

struct VoteMemory {
    Buffer<std::int32_t> columns;
    Buffer<float> values, similarities;
    Buffer<std::int64_t> ids;
};

}  // namespace

std::span<double> NearestClassifier::unweighted(const Document& document,
                                                ScoringMemory& memory) const {
    const Scratch<VoteMemory> own;
    const std::span<const Entry> row = vectorizer_.row(document, memory.row);
    if (row.empty()) return {};
    const auto columns = own->columns.take(row.size());
    const auto values = own->values.take(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
        columns[i] = static_cast<std::int32_t>(row[i].column);
        values[i] = row[i].value;
    }
    const std::int64_t starts[] = {0, std::ssize(row)};
    const SparseRows query{starts, columns.data(),      values.data(),
                           1,      vectorizer_.width(), row.size()};

    std::size_t k = source_.k;
    float* similarities = own->similarities.take(k).data();
    std::int64_t* ids = own->ids.take(k).data();
    if (source_.exact != nullptr) {
        k = source_.exact->search(query, k, 1, similarities, ids);
    } else {
        source_.grouped->search(query, source_.groups, k, 1, similarities, ids);
    }

    const std::span<double> shares = memory.scores.take(classes());
    if (!vote_.tally({similarities, k}, ids, shares)) return {};
    calibration_.to_probabilities(shares);
    return shares;
}

}  // namespace pk
