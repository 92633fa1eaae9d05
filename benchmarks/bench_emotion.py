"""The emotion models."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

import pykernel as pk
from benchmarks.baselines.emotion import PlainMI
from benchmarks.bench_sentiment import RIVALS
from benchmarks.processes import run_python
from pykernel.sentiment import BayesEmotion, MIEmotion
from pykernel.sentiment.emotion.chart import draw_emotions

GLAD = "happiness", "like"


@pytest.fixture(scope="module")
def posts(corpora, lexicons):
    """The test posts' texts, primary emotions and secondary ones."""
    rows = corpora.records("nlpcc2014", "test")
    return [np.array([row[key] for row in rows], object) for key in ("text", "label", "secondary")]


def credit(found, first, second):
    return np.mean(np.where(found == first, 1, 0.5 * (found == second)))


# Each takes DUTIR, the unlabelled posts and the labelled ones.
MODELS = {
    "`BayesEmotion`, bundled lexicon": lambda d, u, t: BayesEmotion(),
    "`BayesEmotion`, DUTIR": lambda d, u, t: BayesEmotion(d),
    "its paper's form": lambda d, u, t: BayesEmotion(d, method="paper"),
    "`MIEmotion`, DUTIR and unlabelled posts": lambda d, u, t: MIEmotion(d).fit(u),
    "its paper's form, 10 tags": lambda d, u, t: MIEmotion(d, method="paper").fit(u),
    "`BayesEmotion`, DUTIR and labelled posts": lambda d, u, t: BayesEmotion(d).fit(*t),
    "its paper's form, with their counts": lambda d, u, t: BayesEmotion(d, method="paper").fit(*t),
}


@pytest.mark.parametrize("name", [*MODELS, "SVM on characters"])
def test_accuracy(report, corpora, lexicons, posts, name):
    (texts, first, second), train = posts, corpora.labelled("nlpcc2014", "train")
    felt = first != "none"
    if name in MODELS:
        model = MODELS[name](lexicons["DUTIR"], corpora.posts(), train)
        forced, free = model.predict(texts[felt], force=True), model.predict(texts)
    else:
        X, y = (np.array(part, object) for part in train)
        forced = RIVALS[name]().fit(X[y != "none"], y[y != "none"]).predict(texts[felt])
        free = RIVALS[name]().fit(X, y).predict(texts)
    figures = {
        "score": credit(forced, first[felt], second[felt]),
        "macro-F1": f1_score(first[felt], forced, average="macro"),
        "accuracy with `none`": np.mean(free == first),
        "macro-F1 with `none`": f1_score(first, free, average="macro"),
    }
    for column, figure in figures.items():
        report.add("emotion", name, column, f"{figure:.3f}")


@pytest.mark.parametrize(
    ("sampling", "count"),
    [*((how, count) for how in ("cluster", "random") for count in (3, 5, 8, 10, 15)), ("names", 1)],
)
def test_sampling(report, corpora, lexicons, posts, sampling, count):
    texts, first, second = (part[posts[1] != "none"] for part in posts)
    model = MIEmotion(lexicons["DUTIR"], method="paper", sampling=sampling, n_tags=count)
    found = model.fit(corpora.posts()).predict(texts, force=True)
    polar = first != "surprise"
    sides = np.mean(np.isin(found[polar], GLAD) == np.isin(first[polar], GLAD))
    row = "names" if sampling == "names" else f"{sampling}, {count} tags"
    report.add("sampling", row, "7 classes", f"{credit(found, first, second):.3f}")
    report.add("sampling", row, "2 classes", f"{sides:.3f}")


@pytest.mark.parametrize("tool", ["pykernel", "its paper's form", "plain Python"])
def test_fitting(measure, report, corpora, lexicons, tool):
    texts, lexicon = corpora.posts(), lexicons["DUTIR"]
    if tool == "plain Python":
        from benchmarks.baselines.segment import PlainCRF

        chosen = MIEmotion(lexicon, method="paper").fit(texts).tags_
        tags, cut = (
            {name: dict.fromkeys(own, 1) for name, own in chosen.items()},
            PlainCRF(pk.segment.default_segmenter()).cut,
        )
        sample = texts[::20]
        measure(
            "emotion fit",
            "time a post",
            tool,
            lambda: PlainMI([*map(cut, sample)], tags),
            units=len(sample),
            rounds=1,
        )
        return
    method = "smoothed" if tool == "pykernel" else "paper"
    measure(
        "emotion fit",
        "time a post",
        tool,
        lambda: MIEmotion(lexicon, method=method).fit(texts),
        units=len(texts),
        rounds=3,
    )
    code = (
        "from pathlib import Path; from benchmarks.corpora import Corpora\n"
        "from pykernel.sentiment import *\n"
        f"folder = Path({str(corpora.folder)!r})\n"
        "lexicon = Lexicon.read(folder / 'lexicons/dutir/情感词汇.csv')\n"
        f"MIEmotion(lexicon, method={method!r}).fit(Corpora(folder).posts())"
    )
    report.add("emotion fit", "peak memory", tool, run_python(code))


def test_the_guides_chart(pictures):
    text = "终于见到了偶像，非常开心，可是有点舍不得走"
    draw_emotions(BayesEmotion().explain(text, 7), pictures / "emotion.png", text)
