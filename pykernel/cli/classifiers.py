"""Saved classifiers, as the commands use them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pykernel
from pykernel.cli.answering import Prediction
from pykernel.cli.input.source import Batch

EMOTIONAL = "BayesEmotion", "MIEmotion"
KINDS = (
    "TextClassifier",
    "LexiconPolarity",
    "HierarchicalPolarity",
    "SubjectivityClassifier",
    *EMOTIONAL,
)


class Classifier:
    @classmethod
    def load(cls, path: Path, jobs: int) -> "Classifier":
        model = pykernel.load(path)
        if type(model).__name__ not in KINDS:
            raise ValueError(f"{path}: holds a {type(model).__name__}, not a text classifier")
        return cls(model, jobs)

    def __init__(self, model: Any, jobs: int) -> None:
        self.model = model
        kind = type(model).__name__
        self.model.n_jobs, self.is_emotional = jobs, kind in EMOTIONAL
        self.title_column = "title" if kind == "HierarchicalPolarity" else None
        self._kind = kind

    def labels(self) -> list[str]:
        answers = self.model.classes_ if self._kind == "TextClassifier" else self.model._answers()
        return [*map(str, answers.tolist())]

    def predict(self, batch: Batch) -> Iterable[Prediction]:
        if self.is_emotional or self._kind == "LexiconPolarity":
            verdicts: list[Prediction] = self.model._verdicts(batch.texts)
            return verdicts
        if self._kind == "TextClassifier":
            predictor = self.model._predictor
            best, probabilities = predictor.likeliest(batch.texts, self.model.n_jobs)
            return zip(
                map(predictor.labels.__getitem__, best.tolist()),
                probabilities.tolist(),
                strict=True,
            )
        titles = [batch.extras or None] if self.title_column else []
        both = self.model.predict_proba(batch.texts, *titles)
        labels = self.model.classes_[both.argmax(axis=1)]
        return zip(labels.tolist(), both.max(axis=1).tolist(), strict=True)

    def decide(self, batch: Batch) -> Iterable[Prediction]:
        """As `predict`, but a model that may say "neutral" has to choose a side."""
        if self._kind != "LexiconPolarity":
            return self.predict(batch)
        verdicts: list[Prediction] = self.model._verdicts(batch.texts, force=True)
        return verdicts

    def respell(self, labels: Sequence[str]) -> Sequence[str]:
        """An emotion may be named in either language, or by its code."""
        return self.model._as_answers(labels) if self.is_emotional else labels

    def emotion_credits(self, batch: Batch) -> list[float]:
        """For each text that has an emotion: 1 if a forced answer is it, 0.5 for the secondary."""
        if not self.is_emotional:
            return []
        answers, firsts = self.model.predict(batch.texts, force=True), self.respell(batch.labels)
        seconds = self.respell(batch.extras or [""] * len(firsts))
        rows = zip(answers.tolist(), firsts, seconds, strict=True)
        return [
            1 if answer == first else 0.5 * (answer == second)
            for answer, first, second in rows
            if first != "none"
        ]
