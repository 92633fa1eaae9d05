"""Polarity, subjectivity and emotion, from lexicons and from labelled or unlabelled texts."""

from pykernel._migrations import alias_pickled_modules
from pykernel.sentiment.emotion import BayesEmotion, MIEmotion
from pykernel.sentiment.lexicon import Entry, Lexicon
from pykernel.sentiment.lexicon.growth import grow_lexicon
from pykernel.sentiment.polarity import HierarchicalPolarity, LexiconPolarity
from pykernel.sentiment.subjectivity import SubjectivityClassifier

__all__ = [
    "BayesEmotion",
    "Entry",
    "HierarchicalPolarity",
    "Lexicon",
    "LexiconPolarity",
    "MIEmotion",
    "SubjectivityClassifier",
    "grow_lexicon",
]

alias_pickled_modules(__name__)
