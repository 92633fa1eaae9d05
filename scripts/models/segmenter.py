"""The recipe of segmenter.pk."""

import random
from collections.abc import Iterable

from models import peoples_daily
from models.character_table import character_tables
from models.sources import REVIEWS, Data, new_words, own_lines, word_list
from models.teacher import Corrector, cut_by_teacher
from pykernel.segment import CRFSegmenter, WhitespaceSegmenter, split_sentences
from pykernel.segment.base import from_tables

SENTENCE_LENGTHS = range(4, 201)  # longer ones are tables and lists
REPEATS = 10  # of each sentence written for this recipe, against the teacher's millions

# cutword's counts are of a smaller corpus than jieba's, and a word that both list is surer.
CUTWORD_WEIGHT = 4
NEW_WORD_FREQUENCY = 300

MESSAGES = (
    "emotion/nlpcc2014-train",
    "emotion/epidemic-train",
    "sentiment/finance-train",
    "sentiment/dialogue",
)


def raw_sentences(data: Data) -> list[str]:
    return [
        *_sample(data.news(), 9_000_000),
        *_sample(data.posts() + data.texts(*MESSAGES), 7_000_000),
        *_sample(data.texts(*REVIEWS), 2_000_000),
        *_sample(data.texts("topics/tnews-train", "topics/intents-train"), 1_000_000),
        *_sample(data.texts("topics/fudan-train"), 8_000_000),
    ]


def _sample(texts: Iterable[str], n_characters: int) -> list[str]:
    every = (text[start:end] for text in texts for start, end in split_sentences(text))
    distinct = [each for each in dict.fromkeys(every) if len(each) in SENTENCE_LENGTHS]
    random.Random(0).shuffle(distinct)
    chosen = []
    while distinct and n_characters > 0:
        chosen.append(distinct.pop())
        n_characters -= len(chosen[-1])
    return chosen


def dictionary() -> dict[str, int]:
    frequencies = {word: entry.frequency for word, entry in word_list("jieba").items()}
    for word, entry in word_list("cutword").items():
        frequencies[word] = frequencies.get(word, 0) + CUTWORD_WEIGHT * (entry.frequency + 1)
    for word in new_words():
        frequencies[word] = frequencies.get(word, 0) + NEW_WORD_FREQUENCY
    return frequencies


def training_sentences(data: Data) -> Iterable[list[str]]:
    paragraphs, _ = peoples_daily.as_published()
    newspaper = [[word for word, _ in peoples_daily.standardised(each)] for each in paragraphs]
    taught = cut_by_teacher(raw_sentences(data))
    corrector = Corrector(taught, {word for words in newspaper for word in words})
    for sentence in map(corrector.correct, taught):
        yield sentence
        yield from corrector.with_totals(sentence)
    yield from [line.split() for line in own_lines("cut_sentences.txt")] * REPEATS
    yield from newspaper


def train_segmenter(data: Data) -> CRFSegmenter:
    characters = from_tables(WhitespaceSegmenter, character_tables())
    return CRFSegmenter.train(
        training_sentences(data), dictionary=dictionary(), characters=characters
    )
