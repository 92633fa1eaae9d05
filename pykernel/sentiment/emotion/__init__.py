"""Which emotion a text shows."""

from pykernel.sentiment.emotion.bayes import BayesEmotion
from pykernel.sentiment.emotion.mutual_information import MIEmotion

__all__ = ["BayesEmotion", "MIEmotion"]
