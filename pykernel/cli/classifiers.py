"""Saved classifiers, as the commands use them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pykernel
from pykernel.cli.answering import Prediction
from pykernel.cli.readers.source import Batch

EMOTIONAL = "BayesEmotion", "MIEmotion"
KINDS = (
    "TextClassifier",
    "LexiconPolarity",
    "HierarchicalPolarity",
    "SubjectivityClassifier",
    *EMOTIONAL,
)


class Classifier:
    def __init__(self, path: Path, jobs: int, *, mmap: bool = False) -> None:
        self.model = pykernel.load(path, mmap)
        kind = type(self.model).__name__
        if kind not in KINDS:
            raise ValueError(f"{path}: holds a {kind}, not a text classifier")
        self.model.n_jobs, self.is_emotional = jobs, kind in EMOTIONAL
        self.title_column = "title" if kind == "HierarchicalPolarity" else None
        self._kind = kind
        # One by one is as quick then, and spares the time to import NumPy.
        self._is_compiled = (
            kind == "TextClassifier" and jobs == 1 and self.model._predictor.kind == "linear"
        )

    def labels(self) -> list[str]:
        answers = self.model.classes_ if self._kind == "TextClassifier" else self.model._answers()
        return [*map(str, answers.tolist())]

    def predict(self, batch: Batch) -> Iterable[Prediction]:
        if self.is_emotional or self._kind == "LexiconPolarity":
            verdicts: list[Prediction] = self.model._verdicts(batch.texts)
            return verdicts
        if self._is_compiled:
            return map(self.model.predict_one, batch.texts)
        if self._kind == "TextClassifier":
            best, probabilities = self.model._predictor.likeliest(batch.texts, self.model.n_jobs)
        else:
            titles = [batch.extras or None] if self.title_column else []
            both = self.model.predict_proba(batch.texts, *titles)
            best, probabilities = both.argmax(axis=1), both.max(axis=1)
        return zip(self.model.classes_[best].tolist(), probabilities.tolist(), strict=True)

    def forced_sides(self, batch: Batch) -> list[str] | None:
        """For a model that may say "neutral", what it says when it must choose."""
        if self._kind != "LexiconPolarity":
            return None
        sides: list[str] = self.model.predict(batch.texts, force=True).tolist()
        return sides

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
