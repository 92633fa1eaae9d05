"""Classifiers, as the commands use them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

import pykernel
from pykernel.classify.base import BaseTextClassifier
from pykernel.cli.answering import Prediction
from pykernel.cli.input.source import Batch
from pykernel.cli.labels import SEPARATOR

if TYPE_CHECKING:
    from pykernel._types import Label


class Classifier:
    """Answers the batches of a file with any of the library's text classifiers."""

    def __init__(
        self, model: BaseTextClassifier, jobs: int | None, min_probability: float = 0
    ) -> None:
        model.n_jobs = jobs
        self.model = model
        self._least = min_probability
        self.title_column = "title" if model.reads_titles else None

    @classmethod
    def load(cls, path: Path, jobs: int, min_probability: float = 0) -> Self:
        model = pykernel.load(path)
        if not isinstance(model, BaseTextClassifier):
            raise ValueError(f"{path}: holds a {type(model).__name__}, not a text classifier")
        return cls(model, jobs, min_probability)

    def labels(self) -> list[str]:
        return [str(label) for label in self.model.answers_]

    def predict(self, batch: Batch, *, allow_neutral: bool = True) -> Sequence[Prediction]:
        titles = batch.extras if self.title_column and batch.extras else None
        found = self.model.predict_many(batch.texts, titles, allow_neutral=allow_neutral)
        if self.model.gives_several or self._least:
            return [self._shown(label, probability) for label, probability in found]
        return cast(Sequence[Prediction], found)

    def _shown(self, label: Label | list[Label], probability: float | list[float]) -> Prediction:
        """Several labels share one cell, with the probability of the least likely."""
        if isinstance(label, list) and isinstance(probability, list):
            kept = [each for each in probability if each >= self._least]
            return SEPARATOR.join(map(str, label[: len(kept)])), min(kept, default=0.0)
        share = cast(float, probability)
        return label if share >= self._least else "", share

    def respell(self, labels: Sequence[str]) -> list[str]:
        return [str(label) for label in self.model.respell(labels)]
