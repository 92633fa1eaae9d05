from pykernel.compat._upstream import passing_through

__getattr__ = passing_through("hmmlearn.vhmm")
