"""What a model would say of its training texts, had it not seen them."""

from collections.abc import Callable, Sequence

import numpy as np

from pykernel._copies import Copies
from pykernel._labels import encode_labels
from pykernel.classify.base import BaseTextClassifier
from pykernel.classify.held_out import FOLDS, deal_folds
from pykernel.cli.answering import Prediction
from pykernel.cli.classifiers import Classifier
from pykernel.cli.input.source import Batch
from pykernel.features import TextVectorizer


def held_out_predictions(
    fit: Callable[[Batch], BaseTextClassifier], examples: Batch, n_folds: int = FOLDS
) -> list[Prediction | None]:
    """For the texts of the first `n_folds` folds. `fit` gives a new model each time."""
    _, classes = encode_labels(examples.labels, len(examples.texts))
    copies = Copies.of(TextVectorizer().fit_transform(examples.texts))
    folds = deal_folds(copies, classes)
    predictions: list[Prediction | None] = [None] * len(classes)
    for fold in range(n_folds):
        if held_out := np.flatnonzero(folds == fold).tolist():
            model = fit(_part(examples, np.flatnonzero(folds != fold).tolist()))
            classifier = Classifier(model, model.n_jobs)
            found = classifier.predict(_part(examples, held_out), allow_neutral=False)
            for at, prediction in zip(held_out, found, strict=True):
                predictions[at] = prediction
    return predictions


def _part(examples: Batch, places: list[int]) -> Batch:
    def taken(values: Sequence[str]) -> list[str]:
        return [values[at] for at in places] if values else []

    return Batch(
        taken(examples.texts), labels=taken(examples.labels), extras=taken(examples.extras)
    )
