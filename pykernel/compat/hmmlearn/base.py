from pykernel.compat._aliases import find_original
from pykernel.compat._upstream import passing_through

__getattr__ = passing_through("hmmlearn.base")

# Where hmmlearn is installed the name must stay its own, or its other models would not pickle.
if find_original("hmmlearn") is None:
    from pykernel.compat.hmmlearn._monitor import ConvergenceMonitor as ConvergenceMonitor
