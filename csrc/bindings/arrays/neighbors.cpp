#include "bindings/arrays/module.hpp"

namespace pk::bindings {
namespace {

// search(queries, similarities, ids)
template <class Search>
py::tuple best_rows(const py::tuple& queries, std::size_t k, Search search) {
    const Csr held(queries);
    const SparseRows rows = held.view();
    auto similarities = empty<float>(rows.rows, k);
    auto ids = empty<std::int64_t>(rows.rows, k);
    search(rows, similarities.mutable_data(), ids.mutable_data());
    return py::make_tuple(similarities, ids);
}

py::tuple copy_of(const CleanRows& rows) {
    const auto copy = [](const auto& items) { return py::array(std::ssize(items), items.data()); };
    return py::make_tuple(copy(rows.starts), copy(rows.columns), copy(rows.values));
}

py::array columns_of(const CleanRows& rows, std::size_t row) {
    require(row + 1 < rows.starts.size(), "there is no such row");
    return py::array(static_cast<py::ssize_t>(rows[row].size), rows[row].columns);
}

class Index {
  public:
    Index(const py::tuple& rows, bool by_product) {
        call(api().new_cosine_index, Csr(rows).view(), by_product, core_);
    }

    py::tuple search(const py::tuple& queries, std::size_t k, int jobs) const {
        return best_rows(queries, k, [&](const SparseRows& rows, auto... results) {
            call(api().search_cosine_index, *core_, rows, k, jobs, results...);
        });
    }

    py::tuple rows() const { return copy_of(core_->rows); }
    py::array columns(std::size_t row) const { return columns_of(core_->rows, row); }

  private:
    std::shared_ptr<const CosineIndex> core_;
};

class Groups {
  public:
    Groups(const py::tuple& centroids, const py::tuple& members, const In<std::int64_t>& bounds) {
        call(api().new_grouped_index, Csr(centroids).view(), Csr(members).view(),
             std::span(bounds.data(), bounds.size()), core_);
    }

    py::tuple search(const py::tuple& queries, std::size_t groups, std::size_t k, int jobs) const {
        return best_rows(queries, k, [&](const SparseRows& rows, auto... results) {
            call(api().search_grouped_index, *core_, rows, groups, k, jobs, results...);
        });
    }

    py::tuple rows() const {
        return py::make_tuple(copy_of(core_->centroids.rows), copy_of(core_->members));
    }
    py::array columns(std::size_t member) const { return columns_of(core_->members, member); }

  private:
    std::shared_ptr<const GroupedIndex> core_;
};

class Precise {
  public:
    explicit Precise(const py::tuple& rows)
        : pattern_(py::make_tuple(rows[0], rows[1], py::none(), rows[3])), values_(rows[2]) {}

    PreciseRows view() const {
        const SparseRows pattern = pattern_.with_optional_values();
        require(has_shape(values_, pattern.entries),
                "the sparse matrix is broken: its arrays differ in length");
        return {pattern, values_.data()};
    }

  private:
    Csr pattern_;
    In<double> values_;
};

py::array dot_products(const py::tuple& queries, const py::tuple& rows, const In<std::int64_t>& ids,
                       int jobs) {
    const Precise held(queries);
    require(ids.ndim() == 2 && std::cmp_equal(ids.shape(0), held.view().pattern.rows),
            "there must be one row of ids a query");
    auto products = empty<double>(ids.shape(0), ids.shape(1));
    call(api().dot_products, held.view(), Precise(rows).view(), ids.data(), ids.shape(1), jobs,
         products.mutable_data());
    return products;
}

}  // namespace

void bind_neighbors(py::module_& module) {
    module.def("dot_products", dot_products);
    py::class_<Index>(module, "CosineIndex", py::is_final())
        .def(py::init<py::tuple, bool>())
        .def("search", &Index::search)
        .def("rows", &Index::rows)
        .def("columns", &Index::columns);
    py::class_<Groups>(module, "GroupedIndex", py::is_final())
        .def(py::init<py::tuple, py::tuple, In<std::int64_t>>())
        .def("search", &Groups::search)
        .def("rows", &Groups::rows)
        .def("columns", &Groups::columns);
}

}  // namespace pk::bindings
