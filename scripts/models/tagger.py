"""The recipe of tagger.pk."""

import random

from models import peoples_daily
from models.peoples_daily import Tagged
from models.sources import Data, new_words, word_list
from pykernel.segment import POSTagger

TYPOS = {"vvn": "vn", "na": "n"}
# A word that only one dictionary lists must be so common there. It keeps the file under 8 MB.
LEAST_IN_JIEBA = 20
LEAST_IN_CUTWORD = 2
CUTWORD_TAGS = {"nz": "NR", "v": "VV", "a": "VA", "d": "AD", "e": "IJ", "o": "IJ", "r": "PN"}

# The newspaper has no emoji, so one paragraph in so many gets one, tagged as punctuation.
EMOJI_EVERY = 40
EMOJI = [*map(chr, range(0x1F600, 0x1F640)), *"★☆♥→√+=^$~～♪", "❤️", "👍🏻", "🇨🇳", "...", "~~"]


def dictionary() -> dict[str, str]:
    """Each word's tag in jieba, with its tag in cutword."""
    jieba = word_list("jieba")
    cutword = word_list("cutword")
    listings = {}
    for word in jieba | cutword:
        first = jieba.get(word)
        second = cutword.get(word)
        if first and second:
            listings[word] = f"{first.tag} {second.tag}"
        elif first and first.frequency >= LEAST_IN_JIEBA:
            listings[word] = first.tag
        elif second and second.frequency >= LEAST_IN_CUTWORD:
            listings[word] = second.tag
    for word, tag in new_words().items():
        listings[word] = f"{tag} {CUTWORD_TAGS.get(tag, 'NN')}"
    return listings


def training_sentences() -> list[Tagged]:
    paragraphs, _ = peoples_daily.as_published()
    sentences = [
        [(word, TYPOS.get(tag, tag)) for word, tag in peoples_daily.standardised(paragraph)]
        for paragraph in paragraphs
    ]
    draw = random.Random(0)
    for sentence in sentences[::EMOJI_EVERY]:
        sentence.insert(draw.randrange(len(sentence) + 1), (draw.choice(EMOJI), "w"))
    return sentences


def train_tagger(data: Data) -> POSTagger:
    return POSTagger.train(training_sentences(), dictionary=dictionary())
