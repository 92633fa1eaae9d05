"""Saved classifiers, as the commands use them."""

from pathlib import Path
from typing import TYPE_CHECKING

import pykernel

if TYPE_CHECKING:
    from pykernel.classify import TextClassifier


def load_classifier(path: Path, jobs: int) -> "TextClassifier":
    from pykernel.classify import TextClassifier

    model = pykernel.load(path)
    if not isinstance(model, TextClassifier):
        raise ValueError(f"{path}: holds a {type(model).__name__}, not a text classifier")
    model.n_jobs = jobs
    return model
