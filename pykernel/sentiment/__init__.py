"""Polarity, subjectivity and emotion, from lexicons and from labelled or unlabelled texts."""

from pykernel.sentiment.bayes_emotion import BayesEmotion
from pykernel.sentiment.growth import grow_lexicon
from pykernel.sentiment.hierarchy import HierarchicalPolarity
from pykernel.sentiment.lexicon import Entry, Lexicon
from pykernel.sentiment.mi_emotion import MIEmotion
from pykernel.sentiment.polarity import LexiconPolarity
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
