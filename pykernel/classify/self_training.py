"""Learning from unlabelled texts, by the labels that a first model gives them."""

from collections.abc import Sequence

import numpy as np

from pykernel._types import Doubles, Text
from pykernel.classify.calibration import Calibration
from pykernel.classify.examples import Examples

# These were chosen on training texts. Further rounds gained little on topics, and lost on emotions.
TAKEN = 0.5  # of each class's guesses, the surer
GUESS_WEIGHT = 1 / 3  # against a true label's 1
COST = 0.3  # the SVM's C

# One text in so many is kept from the guesses, to calibrate on.
RESERVED_EVERY = 10
MOST_RESERVED = 1_500
FEWEST_RESERVED = 50  # with fewer, the first model's calibration stands


def reserve(texts: Sequence[Text]) -> tuple[list[Text], list[Text]]:
    """The texts to learn from, and those to calibrate on."""
    step = max(RESERVED_EVERY, len(texts) // MOST_RESERVED)
    return [text for at, text in enumerate(texts) if at % step], [*texts[::step]]


def with_sure_guesses(examples: Examples, texts: Sequence[Text], scores: Doubles) -> Examples:
    """Adds the texts whose best score is clear of their next."""
    scores = scores - scores.sum(axis=0) / max(2 * len(scores), 1)  # halves a lean to some classes
    guesses = scores.argmax(axis=1)
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    by_margin = np.argsort(second - first, kind="stable")
    of_classes = (by_margin[guesses[by_margin] == each] for each in range(len(examples.labels)))
    taken = np.concatenate([each[: int(TAKEN * len(each))] for each in of_classes])
    return examples.with_guesses((texts[i] for i in taken), guesses[taken], GUESS_WEIGHT)


def as_sure_as(confidences: Doubles, scores: Doubles) -> Calibration:
    """Makes the second model as sure of the reserved texts as the first one was.

    Holding labelled texts out would not do: their labels have spread to the guesses.
    """
    is_right = np.random.default_rng(0).random(len(scores)) < confidences
    return Calibration.fit(scores, np.where(is_right, scores.argmax(axis=1), -1))
