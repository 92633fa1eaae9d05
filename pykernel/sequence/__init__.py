"""Algorithms over linear chains of labels."""

from pykernel.sequence.lattice import forward_backward, viterbi

__all__ = ["forward_backward", "viterbi"]
