"""The recipe of vectors.pk."""

from models.segmenter import MESSAGES
from models.sources import REVIEWS, Data
from pykernel.features import WordVectors

PAPER_OPENING = 2_500  # characters of each of Fudan's documents, or they would outweigh the rest

TEST_SETS = (
    *(f"topics/{name}-test" for name in ("tnews", "fudan", "intents", "finance-news")),
    *(f"reviews/{name}-test" for name in ("shopping", "books", "phones", "titled")),
    *("emotion/nlpcc2014-test", "emotion/epidemic-test", "sentiment/finance-test"),
)


def corpus(data: Data) -> list[str]:
    texts = [
        *data.news(),
        *data.posts(),
        *data.texts(*REVIEWS, *MESSAGES, "topics/tnews-train", "topics/finance-news-train"),
        *(text[:PAPER_OPENING] for text in data.texts("topics/fudan-train")),
    ]
    tested = set(data.texts(*TEST_SETS))  # a few of these are among the unlabelled posts
    return [text for text in texts if text not in tested]


def train_vectors(data: Data) -> WordVectors:
    return WordVectors.train(corpus(data))
