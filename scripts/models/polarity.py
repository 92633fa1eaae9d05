"""The recipe of polarity.pk."""

from collections.abc import Iterable
from itertools import product

from models import lessons
from models.gated import Lesson, train_gated
from models.sources import REVIEWS, Data
from pykernel.sentiment import PretrainedPolarity

LABELS = ("negative", "positive", "neutral")
SIDE_OF = (
    dict.fromkeys((*lessons.GLAD, "positive"), "positive")
    | dict.fromkeys((*lessons.UPSET, "negative"), "negative")
    | dict.fromkeys(("none", "neutral"), "neutral")
)


def _lessons(
    examples: Iterable[tuple[str, str]], weight: float, gate_weight: float
) -> list[Lesson]:
    """Surprise has no side, and is left out."""
    sides = ((text, SIDE_OF[label]) for text, label in examples if label in SIDE_OF)
    return [
        Lesson(text, () if side == "neutral" else (side,), weight, gate_weight)
        for text, side in sides
    ]


def polarity_lessons(data: Data) -> dict[str, list[Lesson]]:
    """By corpus. The weights say how far each is trusted, on the side and on the gate."""
    words = [(word, LABELS[sign > 0]) for word, sign, _ in lessons.lexicon_words() if sign]
    written = [*lessons.written_polarities(), *lessons.written_emotions()]
    plain = lessons.plain_words() + lessons.plain_phrases()
    sideless = [*plain, *(text for text, label in written if SIDE_OF.get(label) == "neutral")]
    return {
        **{name: _lessons(data.examples(name), 1, 0.3) for name in REVIEWS},
        "emotion/nlpcc2014-train": _lessons(data.examples("emotion/nlpcc2014-train"), 1, 0.5),
        "emotion/epidemic-train": _lessons(data.examples("emotion/epidemic-train"), 0.7, 0.5),
        "sentiment/finance-train": _lessons(data.examples("sentiment/finance-train"), 0.2, 0.1),
        "sentiment/dialogue": _lessons(data.examples("sentiment/dialogue"), 0.1, 0.05),
        "emoticons": _lessons(lessons.posts_by_emoticon(data), 0.3, 0.05),
        "written": _lessons(written, 2, 2),
        "composed": _lessons([*lessons.in_frames(), *lessons.with_emoji()], 1, 1),
        "mixed": _lessons(product(lessons.mixed_texts(), LABELS[:2]), 0.5, 0.2),
        "lexicon": _lessons(words, 1, 2),
        "plain words": _lessons(((word, "neutral") for word in plain), 0, 0.5),
        # Else a noun would take the side of the corpora that use it most.
        "on neither side": _lessons(product(sideless, LABELS[:2]), 0.4, 0),
        "impersonal": _lessons(
            ((text, "neutral") for text in lessons.impersonal_texts(data)), 0, 0.5
        ),
    }


def train_polarity_on(corpora: Iterable[list[Lesson]]) -> PretrainedPolarity:
    model = PretrainedPolarity()
    model.predictor_ = train_gated([each for some in corpora for each in some], LABELS)
    return model


def train_polarity(data: Data) -> PretrainedPolarity:
    return train_polarity_on(polarity_lessons(data).values())
