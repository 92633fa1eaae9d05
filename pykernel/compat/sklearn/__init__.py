"""Faster forms of parts of scikit-learn, for sparse text. Any other name is scikit-learn's own."""

from pykernel.compat._upstream import passing_through
from pykernel.compat.sklearn import feature_selection, neighbors
from pykernel.compat.sklearn.feature_selection import chi2, mutual_info_classif
from pykernel.compat.sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

__getattr__ = passing_through("sklearn")
__all__ = [
    "KNeighborsClassifier",
    "NearestNeighbors",
    "chi2",
    "feature_selection",
    "mutual_info_classif",
    "neighbors",
]
