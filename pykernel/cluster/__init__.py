"""Clustering, and the graph partitioning under it."""

from pykernel.cluster.partition import partition_graph
lazy from pykernel.cluster.affinity import AffinityPropagation
lazy from pykernel.cluster.chameleon import Chameleon
lazy from pykernel.topics.clusterer import TextClusterer

__all__ = ["AffinityPropagation", "Chameleon", "TextClusterer", "partition_graph"]
