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

template <class Items>
py::array copy_of_items(const Items& items) {
    return py::array(std::ssize(items), items.data());
}

py::tuple copy_of(const CleanRows& rows) {
    return py::make_tuple(copy_of_items(rows.starts), copy_of_items(rows.columns),
                          copy_of_items(rows.values));
}

py::array columns_of(const CleanRows& rows, std::size_t row) {
    require(row + 1 < rows.starts.size(), "there is no such row");
    return py::array(static_cast<py::ssize_t>(rows[row].size), rows[row].columns);
}

// Of a layout's records, which Python sees as bytes.
template <class T>
std::span<const T> records_in(const py::array& array) {
    const auto address = reinterpret_cast<std::uintptr_t>(array.data());
    require(array.ndim() == 1 && (array.flags() & py::array::c_style) != 0 &&
                array.nbytes() % sizeof(T) == 0 && address % alignof(T) == 0,
            "the index is damaged");
    return {static_cast<const T*>(array.data()), array.nbytes() / sizeof(T)};
}

// An index for the other extension to search: a capsule of a std::shared_ptr<const T>.
template <class T>
py::capsule lent(const std::shared_ptr<T>& index, const char* name) {
    using Shared = std::shared_ptr<const T>;
    return {new Shared(index), name, [](void* each) { delete static_cast<Shared*>(each); }};
}

class Index {
  public:
    // `layout` is empty, or the arrays that `snapshot` gave for these rows.
    Index(const py::tuple& rows, const In<std::int64_t>& ids, std::int64_t next_id, bool by_product,
          const py::tuple& layout) {
        std::optional<CosineIndex::Layout> saved;
        if (!layout.empty()) {
            const auto part = [&](std::size_t i) {
                require(py::isinstance<py::array>(layout[i]), "the index is damaged");
                return layout[i].cast<py::array>();
            };
            saved = {records_in<double>(part(0)),
                     records_in<CosineIndex::Term>(part(1)),
                     records_in<CosineIndex::Posting>(part(2)),
                     records_in<std::uint8_t>(part(3)),
                     records_in<std::uint8_t>(part(4)),
                     records_in<std::uint32_t>(part(5))};
        }
        const Csr held(rows);
        const IndexSource source{held.view(),
                                 {ids.data(), static_cast<std::size_t>(ids.size())},
                                 next_id,
                                 by_product,
                                 saved ? &*saved : nullptr};
        call(api().new_cosine_index, source, core_);
    }

    py::tuple search(const py::tuple& queries, std::size_t k, int jobs) const {
        for (;;) {
            const std::size_t asked = std::min(k, core_->size());
            std::size_t found = asked;
            auto results = best_rows(queries, asked, [&](const SparseRows& rows, auto... arrays) {
                call(api().search_cosine_index, *core_, rows, found, jobs, arrays...);
            });
            if (found == asked) return results;  // else another thread has just removed rows
        }
    }

    std::int64_t add(const py::tuple& rows) {
        std::int64_t first_id = 0;
        call(api().add_rows, *core_, Csr(rows).view(), first_id);
        return first_id;
    }

    void remove(const In<std::int64_t>& ids) {
        call(api().remove_rows, *core_, std::span(ids.data(), ids.size()));
    }

    // The rows, their ids, the next id and the layout. The arrays are views of the index.
    py::tuple snapshot() {
        auto taken = std::make_unique<LiveIndex::Snapshot>();
        call(api().snapshot_of, *core_, *taken);
        const LiveIndex::Snapshot& whole = *taken;
        const py::capsule owner(taken.release(),
                                [](void* each) { delete static_cast<LiveIndex::Snapshot*>(each); });
        const auto view = [&](const auto& items) {
            return py::array(std::ssize(items), items.data(), owner);
        };
        const auto bytes = [&](const auto& items) {
            const auto size = static_cast<py::ssize_t>(std::span(items).size_bytes());
            return py::array(size, reinterpret_cast<const std::uint8_t*>(items.data()), owner);
        };
        const CosineIndex& index = *whole.index;
        const CleanRows& rows = index.rows;
        return py::make_tuple(
            py::make_tuple(view(rows.starts), view(rows.columns), view(rows.values)),
            view(whole.ids), whole.next_id,
            py::make_tuple(bytes(rows.scales), bytes(index.terms), bytes(index.postings),
                           bytes(index.levels), bytes(index.frequent_norms), bytes(index.order)));
    }

    py::array columns(std::int64_t id) const {
        std::vector<std::int32_t> found;
        call(api().columns_of, *core_, id, found);
        return copy_of_items(found);
    }

    std::size_t size() const { return core_->size(); }
    py::capsule capsule() const { return lent(core_, "pykernel.LiveIndex"); }

  private:
    std::shared_ptr<LiveIndex> core_;
};

// With None for the queries, it pairs the rows with each other.
py::tuple similar_pairs(const py::object& queries, const py::tuple& rows, double threshold,
                        bool by_product, std::size_t most, int jobs) {
    const Csr held_rows(rows);
    const Csr held_queries(queries.is_none() ? rows : queries.cast<py::tuple>());
    const SparseRows asked = held_queries.view();
    SimilarPairs found;
    call(api().find_similar_pairs,
         PairSearch{queries.is_none() ? nullptr : &asked, held_rows.view(), threshold, by_product,
                    most, jobs},
         found);
    return py::make_tuple(copy_of_items(found.starts), copy_of_items(found.columns),
                          copy_of_items(found.values));
}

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
    py::capsule capsule() const { return lent(core_, "pykernel.GroupedIndex"); }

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
    module.def("similar_pairs", similar_pairs);
    py::class_<Index>(module, "CosineIndex", py::is_final())
        .def(py::init<py::tuple, In<std::int64_t>, std::int64_t, bool, py::tuple>())
        .def("search", &Index::search)
        .def("add", &Index::add)
        .def("remove", &Index::remove)
        .def("snapshot", &Index::snapshot)
        .def("size", &Index::size)
        .def("capsule", &Index::capsule)
        .def("columns", &Index::columns);
    py::class_<Groups>(module, "GroupedIndex", py::is_final())
        .def(py::init<py::tuple, py::tuple, In<std::int64_t>>())
        .def("search", &Groups::search)
        .def("rows", &Groups::rows)
        .def("capsule", &Groups::capsule)
        .def("columns", &Groups::columns);
}

}  // namespace pk::bindings
