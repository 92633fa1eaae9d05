"""The examples that the models of polarity and of emotion learn from, by corpus."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from models.sources import Data, own_lines
from pykernel.features import default_vectors
from pykernel.segment import default_tagger
from pykernel.sentiment import Lexicon
from pykernel.sentiment.lexicon.categories import CLASSES, coarse

GLAD = ("happiness", "like")
UPSET = ("anger", "disgust", "fear", "sadness")
EMOTICON = re.compile(r"\[\w{1,5}\]")
MENTIONS = re.compile(r"(回复|//)?@用户:?")

# Those that people seldom use in jest.
EMOTICONS = {
    "happiness": "[嘻嘻] [太开心] [笑哈哈] [耶] [得意地笑]",
    "like": "[爱你] [good] [鼓掌] [赞] [给力] [花心] [心]",
    "anger": "[怒] [怒骂] [愤怒]",
    "disgust": "[鄙视] [吐] [弱]",
    "sadness": "[悲伤] [伤心] [失望] [委屈] [泪] [生病]",
    "fear": "[惊恐]",
    "surprise": "[吃惊]",
}
POSTS_AN_EMOTION = 6_000
SHORTEST_POST = 6  # characters, without its emoticons
FILLINGS = 100  # of each frame, with adjectives and again with pairs
TEXTS_AN_EMOJI = 10
MIXED_TEXTS = 2_000
PLAIN_WORDS = 30_000  # of the commonest
PLAIN_PHRASES = 10_000
PLAIN_TAGS = frozenset("n ns nr nt nz t m q r p c f s u y w".split())


class Labelled(NamedTuple):
    text: str
    label: str


def written(name: str) -> list[str]:
    """Texts that a language model wrote for these recipes."""
    texts = (text.strip() for line in own_lines(f"{name}.txt") for text in line.split("|"))
    return list(dict.fromkeys(filter(None, texts)))


def written_emotions() -> list[Labelled]:
    names = (*CLASSES, "none")
    return [Labelled(text, name) for name in names for text in written(f"emotion/{name}")]


def written_polarities() -> list[Labelled]:
    names = ("negative", "neutral", "positive")
    return [Labelled(text, name) for name in names for text in written(f"polarity/{name}")]


def posts_by_emoticon(data: Data) -> list[Labelled]:
    """The posts whose emoticons agree, without those emoticons."""
    emotions = {each: name for name, some in EMOTICONS.items() for each in some.split()}
    counts: Counter[str] = Counter()
    found = []
    for post in data.posts():
        named = {emotions.get(each, "") for each in EMOTICON.findall(post)} if "[" in post else ()
        if len(named) == 1 and (name := min(named)) and counts[name] < POSTS_AN_EMOTION:
            text = MENTIONS.sub("", EMOTICON.sub("", post)).strip()
            if len(text) >= SHORTEST_POST:
                counts[name] += 1
                found.append(Labelled(text, name))
    return found


def lexicon_words() -> list[tuple[str, int, str | None]]:
    """Each entry as a text, with its polarity and its emotion."""
    return [
        (word.replace("~", ""), polarity, coarse(category) if category else None)
        for word, polarity, _, category in Lexicon.bundled().entries
    ]


def plain_words() -> list[str]:
    """Common nouns, names and function words, none of which is an opinion by itself."""
    lexicon = Lexicon.bundled()
    tagger = default_tagger()
    words = default_vectors().words[:PLAIN_WORDS]
    return [
        word for word in words if word not in lexicon and tagger.tag_words([word])[0] in PLAIN_TAGS
    ]


def plain_phrases() -> list[str]:
    """Two of the verbs and nouns of the written neutral texts. Reviews teach
    that a word such as 发货 goes with an opinion; these teach that it is none by itself."""
    chance = random.Random(0)
    tagged = default_tagger().tag_batch(written("polarity/neutral"))
    lexicon = Lexicon.bundled()
    words = [
        word
        for text in tagged
        for word, tag in text
        if tag in ("n", "v", "vn", "t") and word not in lexicon
    ]
    return ["".join(chance.sample(words, 2)) for _ in range(PLAIN_PHRASES)]


def some_of(texts: Iterable[str], count: int) -> list[str]:
    return random.Random(0).sample(list(texts), count)


def impersonal_texts(data: Data) -> list[str]:
    """News titles, sentences of news, and commands: nearly all have no feeling."""
    articles = some_of(data.news(), 6_000)
    sentences = [
        each for text in articles for each in re.split("[。，]", text) if 5 < len(each) < 60
    ]
    return [
        *some_of(data.texts("topics/tnews-train"), 4_000),
        *some_of(sentences, 8_000),
        *data.texts("topics/intents-train"),
    ]


def in_frames() -> list[Labelled]:
    """The lexicon's adjectives in the turns of phrase of frames.txt."""
    chance = random.Random(0)
    tagger = default_tagger()
    adjectives = [
        each for each in lexicon_words() if each[1] and tagger.tag_words([each[0]]) == ["a"]
    ]
    subjects = sorted({word.partition("~")[0] for word in Lexicon.bundled() if "~" in word})
    halves = ((entry.word.partition("~"), entry.polarity) for entry in Lexicon.bundled().entries)
    pairs = [(subject, scale, sign) for (subject, _, scale), sign in halves if scale]
    found = []
    for line in own_lines("frames.txt"):
        effect, frames = line.split(": ")
        for frame in frames.split(" | "):
            any_subject: list[tuple[str, str, int]] = [
                (chance.choice(subjects), word, sign)
                for word, sign, _ in chance.sample(adjectives, FILLINGS)
            ]
            for subject, word, sign in any_subject + chance.sample(pairs, FILLINGS):
                side = "positive" if (sign > 0) == (effect == "same") else "negative"
                text = frame.format(s=subject, a=word)
                found.append(Labelled(text, "neutral" if effect == "none" else side))
    return found


def with_emoji() -> list[Labelled]:
    """Texts with no feeling of their own, to which an emoji gives one."""
    chance = random.Random(0)
    plain = written("polarity/neutral")
    return [
        Labelled(text + word, name)
        for word, _, name in lexicon_words()
        if name and not any(map(str.isalnum, word))
        for text in chance.sample(plain, TEXTS_AN_EMOJI)
    ]


def mixed_texts() -> list[str]:
    """A praise and a complaint, in either order."""
    chance = random.Random(0)
    sides = [some_of(written(f"polarity/{name}"), MIXED_TEXTS) for name in ("positive", "negative")]
    joints = ("，但是", "，不过", "，就是", "，但", "，")
    return [chance.choice(joints).join(chance.sample(pair, 2)) for pair in zip(*sides, strict=True)]
