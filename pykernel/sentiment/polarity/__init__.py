"""Whether a text praises or blames."""

from pykernel.sentiment.polarity.hierarchical import HierarchicalPolarity
from pykernel.sentiment.polarity.unsupervised import LexiconPolarity

__all__ = ["HierarchicalPolarity", "LexiconPolarity"]
