"""The bundled polarity model's score as one more dimension, so that a few reviews are enough."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pykernel._model import bundled
from pykernel._types import Classes, Doubles, Text
from pykernel.classify.explanation import joined

if TYPE_CHECKING:
    from pykernel.classify.gated import GatedPredictor

# These were chosen on training texts of fields that the polarity model had not seen.
POLARITY_SCALE = 0.4  # of the log odds, beside a unit vector
LEAST_EXPLAINED = 0.2  # of the log odds' variance, by the classes; topics explain less
MOST_TEXTS = 1_000  # it doubles the time to predict, and adds less the more texts there are


def log_odds(polarity: GatedPredictor, texts: Iterable[Text], n_jobs: int | None) -> Doubles:
    scores = polarity.scores(map(joined, texts), n_jobs)
    return np.asarray(scores[:, 1] - scores[:, 0])


def useful_polarity(
    texts: Sequence[Text], classes: Classes, n_jobs: int | None
) -> GatedPredictor | None:
    """The bundled model, if the classes differ by it. Only then is it worth a second pass."""
    sizes = np.bincount(classes)
    if not len(sizes) < len(texts) <= MOST_TEXTS:
        return None
    polarity: GatedPredictor = bundled("polarity").predictor_
    scores = log_odds(polarity, texts, n_jobs)
    means = np.bincount(classes, scores) / np.maximum(sizes, 1)
    within = ((scores - means[classes]) ** 2).sum() / (len(texts) - len(sizes))
    return polarity if within < (1 - LEAST_EXPLAINED) * scores.var(ddof=1) else None
