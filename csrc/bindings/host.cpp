#include "bindings/host.hpp"

#include <new>

#include "bindings/capsule.hpp"
#include "core/common/threads.hpp"

struct pykernel_index : pk::CosineIndex {
    using CosineIndex::CosineIndex;
};

namespace pk {
namespace {

class HoldGil {
  public:
    HoldGil() = default;
    ~HoldGil() { PyGILState_Release(state_); }
    HoldGil(const HoldGil&) = delete;
    HoldGil& operator=(const HoldGil&) = delete;

  private:
    PyGILState_STATE state_ = PyGILState_Ensure();
};

bool signal_raised() {
    if (PyGILState_GetThisThreadState() == nullptr) return false;  // one of the pool's threads
    if (Py_IsInitialized() == 0) return false;                     // a daemon thread at exit
    const HoldGil gil;
    return PyErr_CheckSignals() != 0;
}

template <auto Function, class... Arguments>
int guarded(Arguments... arguments) {
    try {
        Function(arguments...);
        return 0;
    } catch (const std::exception&) {
        const HoldGil gil;
        raise_current_exception();
        return -1;
    }
}

void new_cosine_index(const IndexSource& source, std::shared_ptr<LiveIndex>& index) {
    index = std::make_shared<LiveIndex>(source);
}

void add_rows(LiveIndex& index, const SparseRows& rows, std::int64_t& first_id) {
    first_id = index.add(rows);
}

void remove_rows(LiveIndex& index, std::span<const std::int64_t> ids) { index.remove(ids); }

void snapshot_of(LiveIndex& index, LiveIndex::Snapshot& snapshot) { snapshot = index.snapshot(); }

void columns_of(const LiveIndex& index, std::int64_t id, std::vector<std::int32_t>& columns) {
    columns = index.columns_of(id);
}

void new_grouped_index(const SparseRows& centroids, const SparseRows& members,
                       std::span<const std::int64_t> bounds,
                       std::shared_ptr<const GroupedIndex>& index) {
    index = std::make_shared<GroupedIndex>(centroids, members, bounds);
}

void search_grouped_index(const GroupedIndex& index, const SparseRows& queries, std::size_t groups,
                          std::size_t k, int jobs, float* similarities, std::int64_t* ids) {
    index.search(queries, groups, k, jobs, similarities, ids);
}

void search_cosine_index(const LiveIndex& index, const SparseRows& queries, std::size_t& k,
                         int jobs, float* similarities, std::int64_t* ids) {
    k = index.search(queries, k, jobs, similarities, ids);
}

// solve(the sequence, as a batch of one)
template <class Solve>
void solve_one(const pykernel_sequence& given, Solve solve) {
    const auto length = static_cast<std::int64_t>(given.steps);
    solve(ScoredSequences{given.emissions,
                          false,
                          given.steps,
                          given.labels,
                          nullptr,
                          given.steps,
                          given.transitions,
                          given.start,
                          given.end,
                          {&length, 1},
                          1});
}

void viterbi_one(const pykernel_sequence* given, std::int32_t* path, double* score) {
    solve_one(*given, [=](const auto& batch) { viterbi(batch, Ties::kLowest, path, score); });
}

void forward_backward_one(const pykernel_sequence* given, double* marginals, double* log_z) {
    solve_one(*given, [=](const auto& batch) { forward_backward(batch, marginals, log_z); });
}

SparseRows rows_of(const pykernel_matrix& given) {
    require(given.indptr[given.rows] >= 0, "the sparse matrix is broken: indptr is negative");
    return {given.indptr, given.indices, given.data,
            given.rows,   given.columns, static_cast<std::size_t>(given.indptr[given.rows])};
}

void new_index(const pykernel_matrix* rows, pykernel_index** index) {
    *index = new pykernel_index(rows_of(*rows), false);
}

void search_index(const pykernel_index* index, const pykernel_matrix* queries, std::size_t k,
                  float* similarities, std::int64_t* ids) {
    index->search(rows_of(*queries), k, 1, similarities, ids);
}

constexpr pykernel_api kPublished{
    .version = PYKERNEL_API_VERSION,
    .viterbi = guarded<viterbi_one>,
    .forward_backward = guarded<forward_backward_one>,
    .new_index = guarded<new_index>,
    .search = guarded<search_index>,
    .free_index = [](pykernel_index* index) { delete index; },
};

constexpr Api kOwn{
    .version = Api::kVersion,
    .viterbi = guarded<viterbi>,
    .best_paths = guarded<best_paths>,
    .forward_backward = guarded<forward_backward>,
    .expected_counts = guarded<expected_counts>,
    .largest_error = guarded<largest_error>,
    .reestimate = guarded<reestimate>,
    .gaussian_log_densities = guarded<gaussian_log_densities>,
    .train_crf = guarded<train_crf>,
    .train_svm = guarded<train_svm>,
    .new_cosine_index = guarded<new_cosine_index>,
    .search_cosine_index = guarded<search_cosine_index>,
    .add_rows = guarded<add_rows>,
    .remove_rows = guarded<remove_rows>,
    .snapshot_of = guarded<snapshot_of>,
    .columns_of = guarded<columns_of>,
    .find_similar_pairs = guarded<find_similar_pairs>,
    .new_grouped_index = guarded<new_grouped_index>,
    .search_grouped_index = guarded<search_grouped_index>,
    .dot_products = guarded<dot_products>,
    .partition_graph = guarded<partition_graph>,
    .split_graph = guarded<split_graph>,
};

Capsule capsule{kPublished, kOwn};

}  // namespace

void raise_current_exception() {
    try {
        throw;
    } catch (const Interrupted&) {
        if (PyErr_Occurred() == nullptr) PyErr_SetNone(PyExc_KeyboardInterrupt);
    } catch (const std::invalid_argument& error) {
        PyErr_SetString(PyExc_ValueError, error.what());
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::exception& error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    }
}

void watch_for_interrupts() { set_interrupt_check(signal_raised); }

PyObject* new_api_capsule() { return PyCapsule_New(&capsule, PYKERNEL_CAPSULE, nullptr); }

}  // namespace pk
