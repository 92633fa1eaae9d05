from importlib.machinery import PathFinder

from pykernel.compat._upstream import passing_through

__getattr__ = passing_through("hmmlearn.base")

# Where hmmlearn is installed the name must stay its own, or its other models would not pickle.
if PathFinder.find_spec("hmmlearn") is None:
    from pykernel.compat.hmmlearn._monitor import ConvergenceMonitor as ConvergenceMonitor
