#include "bindings/host.hpp"

#include <new>

#include "core/api.hpp"
#include "core/common/threads.hpp"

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

void new_cosine_index(const SparseRows& rows, bool by_product,
                      std::shared_ptr<const CosineIndex>& index) {
    index = std::make_shared<CosineIndex>(rows, by_product);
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

void search_cosine_index(const CosineIndex& index, const SparseRows& queries, std::size_t k,
                         int jobs, float* similarities, std::int64_t* ids) {
    index.search(queries, k, jobs, similarities, ids);
}

Api api{
    .version = Api::kVersion,
    .viterbi = guarded<viterbi>,
    .best_paths = guarded<best_paths>,
    .forward_backward = guarded<forward_backward>,
    .expected_counts = guarded<expected_counts>,
    .largest_error = guarded<largest_error>,
    .reestimate = guarded<reestimate>,
    .train_crf = guarded<train_crf>,
    .train_svm = guarded<train_svm>,
    .new_cosine_index = guarded<new_cosine_index>,
    .search_cosine_index = guarded<search_cosine_index>,
    .new_grouped_index = guarded<new_grouped_index>,
    .search_grouped_index = guarded<search_grouped_index>,
    .dot_products = guarded<dot_products>,
    .partition_graph = guarded<partition_graph>,
    .split_graph = guarded<split_graph>,
};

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

PyObject* new_api_capsule() { return PyCapsule_New(&api, Api::kCapsule, nullptr); }

}  // namespace pk
