"""python-crfsuite's interface, on pykernel's CRF. Model files go both ways."""

from pykernel.compat.pycrfsuite._items import ItemSequence
from pykernel.compat.pycrfsuite._tagger import Tagger
from pykernel.compat.pycrfsuite._trainer import BaseTrainer, CRFSuiteError, Trainer

CRFSUITE_VERSION = "0.12.2"  # whose behaviour this follows

__all__ = ["CRFSUITE_VERSION", "BaseTrainer", "CRFSuiteError", "ItemSequence", "Tagger", "Trainer"]
