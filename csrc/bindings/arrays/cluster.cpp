#include "bindings/arrays/module.hpp"

namespace pk::bindings {
namespace {

template <auto Function>
py::array parts_by(const py::tuple& adjacency, std::size_t number, double imbalance,
                   std::uint32_t seed) {
    const Csr held(adjacency);
    const PartitionProblem problem{held.view(), imbalance, seed};
    auto parts = empty<std::int32_t>(problem.adjacency.rows);
    call(api().*Function, problem, number, parts.mutable_data());
    return parts;
}

}  // namespace

void bind_cluster(py::module_& module) {
    module.def("partition_graph", parts_by<&Api::partition_graph>)
        .def("split_graph", parts_by<&Api::split_graph>);
}

}  // namespace pk::bindings
