#include "core/neighbors/products.hpp"

#include <utility>

#include "core/common/chunks.hpp"
#include "core/common/scratch.hpp"
#include "core/common/threads.hpp"

namespace pk {
namespace {

struct Memory {
    std::vector<double> by_column;  // zeros between queries
};

// Checking all the rows would cost more than one query, so each is checked as it is read.
double product(const PreciseRows& rows, std::uint64_t id, const double* by_column, bool& intact) {
    const SparseRows& pattern = rows.pattern;
    const std::uint64_t first = id < pattern.rows ? pattern.starts[id] : 1;
    const std::uint64_t last = id < pattern.rows ? pattern.starts[id + 1] : 0;
    intact &= first <= last && last <= pattern.entries;
    double sum = 0;
    for (std::size_t k = first; intact && k < last; ++k) {
        const auto column = static_cast<std::uint32_t>(pattern.columns[k]);
        intact = column < pattern.width;
        if (intact) sum += by_column[column] * rows.values[k];
    }
    return sum;
}

}  // namespace

void dot_products(const PreciseRows& queries, const PreciseRows& rows, const std::int64_t* ids,
                  std::size_t k, int jobs, double* products) {
    const SparseRows& pattern = queries.pattern;
    require(pattern.width == rows.pattern.width, "the matrices differ in width");
    pattern.validate();
    const auto bounds =
        chunk_bounds(pattern.rows, [&](std::size_t i) { return k * pattern[i].size; });
    parallel_for(bounds.size() - 1, jobs, [&](std::size_t chunk) {
        const Scratch<Memory> memory;
        memory->by_column.resize(std::max(memory->by_column.size(), pattern.width));
        double* by_column = memory->by_column.data();
        bool intact = true;
        for (std::size_t i = bounds[chunk]; i < bounds[chunk + 1]; ++i) {
            for (auto at = pattern.starts[i]; at < pattern.starts[i + 1]; ++at) {
                by_column[pattern.columns[at]] += queries.values[at];
            }
            for (std::size_t j = i * k; j < (i + 1) * k; ++j)
                products[j] = ids[j] == -1 ? 0 : product(rows, ids[j], by_column, intact);
            for (auto at = pattern.starts[i]; at < pattern.starts[i + 1]; ++at)
                by_column[pattern.columns[at]] = 0;
        }
        require(intact, "the sparse matrix has changed since it was indexed");
    });
}

}  // namespace pk
