#include "core/sequence/crf_model.hpp"

#include <cmath>

namespace pk {
namespace {

void require_path(double score) {
    require(std::isfinite(score),
            "the sequence has no path: all are forbidden, or its feature values overflow");
}

}  // namespace

CrfTables::CrfTables(const Tables& tables, std::size_t labels)
    : names(tables, "name"),
      starts(table<std::int64_t>(tables, "indptr")),
      weight_labels(table<std::int32_t>(tables, "indices")),
      weights(table<double>(tables, "data", weight_labels.size())),
      transitions(table<double>(tables, "transitions", (labels + 1) * (labels + 1))) {
    require_intact(names.size() < starts.size() && weights.size() < INT32_MAX, "indptr");
    SparseRows{starts.data(), weight_labels.data(), nullptr, starts.size() - 1,
               labels,        weights.size()}
        .validate();
    require_intact(std::ranges::all_of(weights, [](double w) { return std::isfinite(w); }), "data");
    require_intact(std::ranges::all_of(transitions, [](double w) { return w < INFINITY; }),
                   "transitions");
}

CrfModel::CrfModel(const Tables& tables, std::size_t labels)
    : tables_(tables, labels),
      chain_(Chain::with_edges(labels, tables_.transitions.data())),
      features_(tables_.names.size()) {
    constexpr std::size_t kAhead = 64;
    std::uint64_t keys[kAhead];
    for (std::size_t f = 0; f < tables_.names.size(); ++f) {
        if (f % kAhead == 0) {
            for (std::size_t k = 0; k < kAhead && f + k < tables_.names.size(); ++k) {
                features_.prefetch(keys[k] = tables_.names.key(f + k));
            }
        }
        const auto first = static_cast<std::uint32_t>(tables_.starts[f]);
        const auto last = static_cast<std::uint32_t>(tables_.starts[f + 1]);
        Weights& found = features_[keys[f % kAhead]] = {first, last - first};
        if (found.count * std::size_t{4} <= stride()) continue;
        found = {static_cast<std::uint32_t>(rows_.size() / stride()), Weights::kRow};
        rows_.resize(rows_.size() + stride());
        for (std::size_t k = first; k < last; ++k) {
            rows_[found.first * stride() + tables_.weight_labels[k]] += tables_.weights[k];
        }
    }
}

// emission[t] = Σ value · weights[feature]. Three passes, so that the cache misses overlap.
Emissions CrfModel::score(const Items& items, Buffer<std::uint64_t>& buffer, double* rows) const {
    const Names names = items.names.view();
    const auto keys = buffer.take(names.size());
    vectorized([&, stride = stride()]<std::size_t Bytes>() PK_KERNEL {
        using Doubles = Vector<double, Bytes / 8>;
        for (std::size_t i = 0; i < keys.size(); ++i) features_.prefetch(keys[i] = names.key(i));
        for (std::uint64_t& key : keys) {
            const Weights found = features_.find(key);
            key = std::bit_cast<std::uint64_t>(found);
            if (found.count == Weights::kRow) continue;
            __builtin_prefetch(tables_.weights.data() + found.first);
            __builtin_prefetch(tables_.weight_labels.data() + found.first);
        }
        for (std::size_t t = 0; t < items.steps(); ++t) {
            double* row = rows + t * stride;
            std::fill_n(row, stride, 0.0);
            const auto each = [&](auto add) PK_KERNEL {
                for (std::size_t i = items.starts[t]; i < items.starts[t + 1]; ++i) {
                    add(std::bit_cast<Weights>(keys[i]), items.values[i]);
                }
            };
            each([&](Weights found, double value) PK_KERNEL {
                if (found.count != Weights::kRow) return;
                const double* weights = &rows_[found.first * stride];
                for (std::size_t j = 0; j < stride; j += Bytes / 8) {
                    store(row + j, load<Doubles>(row + j) + load<Doubles>(weights + j) * value);
                }
            });
            each([&](Weights found, double value) PK_KERNEL {
                if (found.count == Weights::kRow) return;
                for (std::size_t k = found.first; k < found.first + found.count; ++k) {
                    row[tables_.weight_labels[k]] += tables_.weights[k] * value;
                }
            });
            std::fill(row + chain_.labels, row + stride, kImpossible);
        }
    });
    return {rows, items.steps()};
}

const std::int32_t* CrfModel::tag(const Items& items, TaggingMemory& memory) const {
    if (items.steps() == 0) return nullptr;
    require(chain_.labels > 0, "the model has no labels: it was trained on nothing");
    std::int32_t* path = memory.path.take(items.steps()).data();
    require_path(Lattice(chain_).viterbi({emissions(items, memory), items.steps()}, path));
    return path;
}

const double* CrfModel::marginals(const Items& items, TaggingMemory& memory) const {
    if (items.steps() == 0) return nullptr;
    require(chain_.labels > 0, "the model has no labels: it was trained on nothing");
    Lattice lattice(chain_);
    double* rows = memory.scores.take(items.steps() * stride()).data();
    require_path(lattice.forward_backward(
        score(items, memory.keys, lattice.emission_rows(items.steps())), rows, nullptr));
    return rows;
}

const double* CrfModel::emissions(const Items& items, TaggingMemory& memory) const {
    return score(items, memory.keys, memory.scores.take(items.steps() * stride()).data()).table;
}

}  // namespace pk
