"""The other tools, set up as their users would."""

import itertools
import random
from pathlib import Path
from typing import Any

import rjieba

HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


def crfsuite_features(text: str) -> list[list[str]]:
    """The usual template: characters at offsets -2 to 2, their pairs, and the pair around."""
    padded = f"^^{text.translate(HALF_WIDTH)}$$"
    windows = (padded[i : i + 5] for i in range(len(text)))
    return [
        [
            *(f"{k}:{window[k]}" for k in range(5)),
            *(f"{k}+{window[k : k + 2]}" for k in range(4)),
            f"~{window[1]}{window[3]}",
        ]
        for window in windows
    ]


def train_crfsuite(sentences: list[list[str]], path: str) -> None:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(params={"c2": 0.5, "max_iterations": 300}, verbose=False)
    for words in sentences:
        tags = "".join("S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E" for word in words)
        trainer.append(crfsuite_features("".join(words)), list(tags))
    trainer.train(path)


def crfsuite_cutter(path: str) -> Any:
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open(path)

    def cut(text: str) -> list[str]:
        starts = [i for i, tag in enumerate(tagger.tag(crfsuite_features(text))) if tag in "BS"]
        return [text[a:b] for a, b in itertools.pairwise(sorted({0, *starts, len(text)}))]

    return cut


def words_and_grams(text: str) -> list[str]:
    """TextClassifier's features, less the marks of negation."""
    words = [word for word in rjieba.cut(text) if not word.isspace()]
    runs = text.split()
    characters = [f" {char}" for run in runs for char in run]
    return words + characters + [f" {run[i : i + 2]}" for run in runs for i in range(len(run) - 1)]


def fit_pipeline(texts: list[str], labels: list[str], classifier: Any = None) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    vectorizer = TfidfVectorizer(
        analyzer=words_and_grams, sublinear_tf=True, min_df=2, max_features=300_000
    )
    return make_pipeline(vectorizer, classifier or LinearSVC(C=0.5)).fit(texts, labels)


def fasttext_line(text: str) -> str:
    return " ".join(rjieba.cut(text)).replace("\n", " ") + "\n"


def fasttext_predictor(model: Any) -> Any:
    predict = model.f.predict  # the model's own fails under NumPy 2
    return lambda text: predict(fasttext_line(text), 1, 0.0, "strict")


def fit_fasttext(texts: list[str], labels: list[str], folder: Path) -> Any:
    import fasttext

    lines = [
        f"__label__{label} {fasttext_line(text)}" for text, label in zip(texts, labels, strict=True)
    ]
    random.Random(0).shuffle(lines)
    (folder / "train.txt").write_text("".join(lines), encoding="utf-8")
    options = {"epoch": 10, "lr": 0.5, "minCount": 2, "thread": 1, "verbose": 0}
    return fasttext.train_supervised(str(folder / "train.txt"), **options)
