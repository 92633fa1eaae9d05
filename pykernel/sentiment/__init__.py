"""Polarity, subjectivity, emotion and opinions: by bundled models, lexicons or your texts."""

from pykernel._migrations import alias_pickled_modules
from pykernel.sentiment.pretrained import (
    PretrainedEmotion,
    PretrainedPolarity,
    default_emotion,
    default_polarity,
)
lazy from pykernel.sentiment.aspects.counting import AspectCount, count_opinions
lazy from pykernel.sentiment.aspects.finding import Opinion, opinions
lazy from pykernel.sentiment.emotion import BayesEmotion, MIEmotion
lazy from pykernel.sentiment.lexicon import Entry, Lexicon
lazy from pykernel.sentiment.lexicon.growth import grow_lexicon
lazy from pykernel.sentiment.polarity import HierarchicalPolarity, LexiconPolarity
lazy from pykernel.sentiment.subjectivity import SubjectivityClassifier

__all__ = [
    "AspectCount",
    "BayesEmotion",
    "Entry",
    "HierarchicalPolarity",
    "Lexicon",
    "LexiconPolarity",
    "MIEmotion",
    "Opinion",
    "PretrainedEmotion",
    "PretrainedPolarity",
    "SubjectivityClassifier",
    "count_opinions",
    "default_emotion",
    "default_polarity",
    "grow_lexicon",
    "opinions",
]

alias_pickled_modules(__name__)
