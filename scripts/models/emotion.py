"""The recipe of emotion.pk."""

from collections import Counter
from collections.abc import Iterable, Mapping

from models import lessons
from models.gated import Lesson, train_gated
from models.sources import REVIEWS, Data
from pykernel.sentiment import PretrainedEmotion
from pykernel.sentiment.lexicon.categories import CLASSES

LABELS = (*sorted(CLASSES), "none")
BALANCE = 0.2  # the power of its rarity in its corpus, by which an emotion's examples are weighed
REVIEWS_USED = 8_000

# What a label allows, where a corpus parts the emotions less finely than we do.
EPIDEMIC = {"happiness": lessons.GLAD, "anger": ("anger", "disgust")}
POLAR = {"positive": lessons.GLAD, "negative": ("anger", "disgust", "sadness"), "neutral": ()}
DIALOGUE = {
    "happy": ("happiness",),
    "grateful": ("like",),
    "depress": ("sadness",),
    "worried": ("fear",),
    "astonished": ("surprise",),
    "neutral": (),
}


def _lessons(
    examples: Iterable[tuple[str, str]],
    weight: float,
    gate_weight: float,
    allowed: Mapping[str, tuple[str, ...]] | None = None,
) -> list[Lesson]:
    meanings = {name: (name,) for name in CLASSES} | {"none": ()} | dict(allowed or {})
    known = [(text, meanings[label]) for text, label in examples if label in meanings]
    counts = Counter(feelings for _, feelings in known)
    usual = len(known) / len(counts)
    return [
        Lesson(text, feelings, weight * (usual / counts[feelings]) ** BALANCE, gate_weight)
        for text, feelings in known
    ]


def emotion_lessons(data: Data) -> dict[str, list[Lesson]]:
    """By corpus. The weights say how far each is trusted, on the emotion and on the gate."""
    plain_polar = {1: "like", -1: "disgust", 0: "none"}
    words = [(word, name or plain_polar[sign]) for word, sign, name in lessons.lexicon_words()]
    plain = lessons.plain_words() + lessons.plain_phrases()
    reviews = data.examples(REVIEWS[0])[:REVIEWS_USED]
    return {
        "emotion/nlpcc2014-train": _lessons(data.examples("emotion/nlpcc2014-train"), 1, 0.7),
        "emotion/epidemic-train": _lessons(
            data.examples("emotion/epidemic-train"), 2.5, 1.75, EPIDEMIC
        ),
        "sentiment/dialogue": _lessons(
            data.examples("sentiment/dialogue", "emotion"), 0.1, 0.05, DIALOGUE
        ),
        "reviews": _lessons(reviews, 0.3, 0.2, POLAR),
        "written": _lessons(lessons.written_emotions(), 2, 2),
        "written polarities": _lessons(lessons.written_polarities(), 1, 0.3, POLAR),
        "composed": _lessons([*lessons.in_frames(), *lessons.with_emoji()], 0.7, 0.5, POLAR),
        "lexicon": _lessons(words, 1.5, 1.5),
        "plain words": _lessons(((word, "none") for word in plain), 0, 0.5),
        "impersonal": _lessons(((text, "none") for text in lessons.impersonal_texts(data)), 0, 0.3),
    }


def train_emotion_on(corpora: Iterable[list[Lesson]]) -> PretrainedEmotion:
    model = PretrainedEmotion()
    model.predictor_ = train_gated([each for some in corpora for each in some], LABELS)
    return model


def train_emotion(data: Data) -> PretrainedEmotion:
    return train_emotion_on(emotion_lessons(data).values())
