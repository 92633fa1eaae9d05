"""Lexicons: their entries, their files, and growing them from texts."""

from pykernel.sentiment.lexicon.entry import Entry
from pykernel.sentiment.lexicon.lexicon import Lexicon

__all__ = ["Entry", "Lexicon"]
