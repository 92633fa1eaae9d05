from pykernel.compat._upstream import passing_through
from pykernel.compat.hmmlearn._categorical import CategoricalHMM as CategoricalHMM

__getattr__ = passing_through("hmmlearn.hmm")
