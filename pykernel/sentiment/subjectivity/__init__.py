"""Whether a sentence gives an opinion or states a fact."""

from pykernel.sentiment.subjectivity.classifier import SubjectivityClassifier

__all__ = ["SubjectivityClassifier"]
