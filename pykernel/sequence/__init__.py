"""Algorithms and models over linear chains of labels."""

from pykernel.sequence.crf import CRF
from pykernel.sequence.hmm import HMM
from pykernel.sequence.lattice import best_paths, forward_backward, viterbi

__all__ = ["CRF", "HMM", "best_paths", "forward_backward", "viterbi"]
