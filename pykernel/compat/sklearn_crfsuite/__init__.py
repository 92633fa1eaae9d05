"""sklearn-crfsuite's interface, on pykernel's CRF."""

from pykernel.compat.sklearn_crfsuite import metrics
from pykernel.compat.sklearn_crfsuite.estimator import CRF

__all__ = ["CRF", "metrics"]
