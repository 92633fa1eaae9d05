"""Clustering, and the graph partitioning under it."""

from pykernel._lazy import lazy_attributes
from pykernel.cluster.partition import partition_graph

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pykernel.cluster.affinity import AffinityPropagation
    from pykernel.cluster.chameleon import Chameleon
else:  # they import scikit-learn
    __getattr__ = lazy_attributes(
        __name__, {"AffinityPropagation": "affinity", "Chameleon": "chameleon"}
    )

__all__ = ["AffinityPropagation", "Chameleon", "partition_graph"]
