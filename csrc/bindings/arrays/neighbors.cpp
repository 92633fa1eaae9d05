#include "bindings/arrays/module.hpp"

namespace pk::bindings {
namespace {

class Index {
  public:
    explicit Index(const py::tuple& rows) {
        call(api().new_cosine_index, Rows(rows).view(), core_);
    }

    py::tuple search(const py::tuple& queries, std::size_t k, int jobs) const {
        const Rows held(queries);
        const SparseRows rows = held.view();
        auto similarities = empty<float>(rows.rows, k);
        auto ids = empty<std::int64_t>(rows.rows, k);
        call(api().search_cosine_index, *core_, rows, k, jobs, similarities.mutable_data(),
             ids.mutable_data());
        return py::make_tuple(similarities, ids);
    }

    py::tuple rows() const {
        const auto copy = [](const auto& items) {
            return py::array(std::ssize(items), items.data());
        };
        const CleanRows& rows = core_->rows;
        return py::make_tuple(copy(rows.starts), copy(rows.columns), copy(rows.values));
    }

  private:
    std::shared_ptr<const CosineIndex> core_;
};

}  // namespace

void bind_neighbors(py::module_& module) {
    py::class_<Index>(module, "CosineIndex")
        .def(py::init<py::tuple>())
        .def("search", &Index::search)
        .def("rows", &Index::rows);
}

}  // namespace pk::bindings
