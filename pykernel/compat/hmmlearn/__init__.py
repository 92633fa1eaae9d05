"""hmmlearn's interface. `hmm.CategoricalHMM` is accelerated, and the rest is hmmlearn's own."""

from pykernel.compat._upstream import passing_through
from pykernel.compat.hmmlearn import base, hmm, vhmm

__all__ = ["base", "hmm", "vhmm"]
__getattr__ = passing_through("hmmlearn")
