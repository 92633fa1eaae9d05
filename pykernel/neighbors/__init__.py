"""Nearest-neighbour search."""

from pykernel.neighbors.cosine import CosineIndex

__all__ = ["CosineIndex"]
