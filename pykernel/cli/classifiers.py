"""Classifiers, as the commands use them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import pykernel
from pykernel.classify.base import BaseTextClassifier
from pykernel.cli.answering import Prediction
from pykernel.cli.input.source import Batch


class Classifier:
    """Answers the batches of a file with any of the library's text classifiers."""

    def __init__(self, model: BaseTextClassifier, jobs: int | None) -> None:
        model.n_jobs = jobs
        self.model = model
        self.title_column = "title" if model.reads_titles else None

    @classmethod
    def load(cls, path: Path, jobs: int) -> Self:
        model = pykernel.load(path)
        if not isinstance(model, BaseTextClassifier):
            raise ValueError(f"{path}: holds a {type(model).__name__}, not a text classifier")
        return cls(model, jobs)

    def labels(self) -> list[str]:
        return [str(label) for label in self.model.answers_]

    def predict(self, batch: Batch, *, allow_neutral: bool = True) -> Sequence[Prediction]:
        titles = batch.extras if self.title_column and batch.extras else None
        return self.model.predict_many(batch.texts, titles, allow_neutral=allow_neutral)

    def respell(self, labels: Sequence[str]) -> list[str]:
        return [str(label) for label in self.model.respell(labels)]
