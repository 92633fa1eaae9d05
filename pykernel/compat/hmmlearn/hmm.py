import importlib

from pykernel.compat._upstream import passing_through
from pykernel.compat.hmmlearn._categorical import CategoricalHMM as CategoricalHMM

_original = passing_through("hmmlearn.hmm")


def __getattr__(name: str) -> object:
    # These subclass hmmlearn's own, which need not be installed until one is used.
    if name in ("GaussianHMM", "GMMHMM", "PoissonHMM", "MultinomialHMM"):
        return getattr(importlib.import_module("pykernel.compat.hmmlearn._accelerated"), name)
    return _original(name)
