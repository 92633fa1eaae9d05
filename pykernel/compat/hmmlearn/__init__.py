"""hmmlearn's interface. The models of `hmm` are accelerated, and the rest is hmmlearn's own."""

from pykernel.compat._upstream import passing_through
from pykernel.compat.hmmlearn import base, hmm, vhmm

__version__ = "0.3.3"  # whose behaviour this follows
__all__ = ["base", "hmm", "vhmm"]
__getattr__ = passing_through("hmmlearn")
