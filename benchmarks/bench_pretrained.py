"""The bundled models of polarity and emotion, opinions, and the report."""

import csv
import importlib
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from sklearn.metrics import f1_score

import pykernel as pk
from benchmarks import peers
from pykernel.classify import TextClassifier, polarity_feature
from pykernel.sentiment import count_opinions, default_emotion, default_polarity

ROOT = Path(__file__).parent.parent
OURS, FASTTEXT = "pykernel", "rjieba + fastText"
SIDES = {"happiness": "positive", "like": "positive", "none": "neutral", "surprise": None}
SIDES |= dict.fromkeys(("anger", "disgust", "fear", "sadness"), "negative")
# The epidemic posts have five emotions.
MERGED = {"like": "happiness", "disgust": "anger"}
ASPECTS = {
    "location": "位置 交通 地铁 好找",
    "service": "服务 态度 上菜 排队 停车",
    "price": "价格 性价比 优惠 便宜 贵",
    "environment": "环境 装修 干净 安静 座位",
    "dish": "味道 口感 分量 好吃 菜",
}


@pytest.fixture(scope="module")
def recipes(corpora):
    if not corpora.public:
        pytest.skip("needs the public corpora")
    with mock.patch.object(sys, "path", [*sys.path, str(ROOT / "scripts")]):
        names = ("polarity", "emotion", "sources")
        polarity, emotion, sources = (importlib.import_module(f"models.{name}") for name in names)
    return polarity, emotion, sources.Data(corpora.folder)


def without(lessons, name):
    return [some for corpus, some in lessons.items() if f"/{name}-" not in corpus]


def add_polarity_scores(report, row, model, texts, labels):
    labels = np.array([SIDES.get(label, label) for label in labels], object)
    is_known = labels.astype(bool)
    texts, labels = np.array(texts, object)[is_known], labels[is_known]
    is_polar = labels != "neutral"
    right = model.predict(texts[is_polar], force=True) == labels[is_polar]
    report.add("bundled-polarity", row, "two-way accuracy", f"{right.mean():.3f}")
    if not is_polar.all():
        score = f1_score(labels, model.predict(texts), average="macro")
        report.add("bundled-polarity", row, "three-way macro-F1", f"{score:.3f}")
    return texts[is_polar], labels[is_polar]


def add_snownlp(report, row, texts, labels):
    from snownlp import SnowNLP

    step = 1 + len(texts) // 1000
    found = [SnowNLP(text).sentiments > 0.5 for text in texts[::step]]
    right = np.array(found) == (labels[::step] == "positive")
    report.add("bundled-polarity", row, "SnowNLP, two-way", f"{right.mean():.3f}")


@pytest.mark.parametrize("name", ["benchmarks/short_texts.tsv", "examples/reviews.csv"])
def test_written_texts(report, name):
    with (ROOT / name).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t" if name.endswith("tsv") else ","))
    texts, labels = ([row[key] for row in rows] for key in ("text", "label"))
    polar = add_polarity_scores(report, f"`{name}`", default_polarity(), texts, labels)
    add_snownlp(report, f"`{name}`", *polar)


@pytest.mark.parametrize("name", ["titled", "phones", "epidemic", "nlpcc2014", "finance"])
def test_polarity_left_out(report, corpora, recipes, name):
    recipe, _, data = recipes
    model = recipe.train_polarity_on(without(recipe.polarity_lessons(data), name))
    test = corpora.labelled(name, "test")
    add_snownlp(
        report, f"{name}, left out", *add_polarity_scores(report, f"{name}, left out", model, *test)
    )
    if name not in ("titled", "phones"):
        return
    texts, labels = (np.array(part, object) for part in corpora.labelled(name, "train"))
    for column, most_texts in {"with": polarity_feature.MOST_TEXTS, "without": 0}.items():
        scores = []
        for seed in range(5):
            draw = np.random.default_rng(seed)
            some = np.concatenate(
                [
                    draw.choice(np.flatnonzero(labels == each), 16, False)
                    for each in sorted(set(labels))
                ]
            )
            with mock.patch.multiple(
                polarity_feature, bundled=lambda _: model, MOST_TEXTS=most_texts
            ):
                scores.append(TextClassifier().fit(texts[some], labels[some]).score(*test))
        report.add("few-reviews", name, f"{column} the polarity model", f"{np.mean(scores):.3f}")


@pytest.mark.parametrize("name", ["epidemic", "nlpcc2014"])
def test_emotion(report, corpora, recipes, name):
    _, recipe, data = recipes
    left_out = recipe.train_emotion_on(without(recipe.emotion_lessons(data), name))
    texts, labels = corpora.labelled(name, "test")
    for column, model in {
        "left out": left_out,
        "trained on its other half": default_emotion(),
    }.items():
        found = model.predict(texts).tolist()
        if name == "epidemic":
            found = [MERGED.get(each, each) for each in found]
        report.add(
            "bundled-emotion", name, column, f"{f1_score(labels, found, average='macro'):.3f}"
        )


def test_opinions(report, corpora, recipes):
    """A group's polarity is the sign of the sum of its aspects'. A tie is not scored."""
    reviews = corpora.restaurants()
    truth = {}
    for place, review in enumerate(reviews):
        for aspect, side in review["aspects"].items():
            key = place, aspect.partition("_")[0]
            truth[key] = truth.get(key, 0) + (side == "positive") - (side == "negative")
    table = {name: words.split() for name, words in ASPECTS.items()}
    found = Counter()
    for aspect in count_opinions([review["text"] for review in reviews], table):
        found.update({(place, aspect.name): 1 for place in aspect.positive})
        found.update({(place, aspect.name): -1 for place in aspect.negative})
    both = truth.keys() & found.keys()
    polar = [key for key in both if truth[key]]
    sides = f1_score(
        [truth[key] > 0 for key in polar], [found[key] >= 0 for key in polar], average="macro"
    )
    report.add(
        "opinions", "restaurants", "mention F1", f"{2 * len(both) / (len(truth) + len(found)):.3f}"
    )
    report.add("opinions", "restaurants", "polarity macro-F1", f"{sides:.3f}")


@pytest.fixture(scope="module")
def fasttext_models(corpora, recipes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fasttext")
    return {
        name: peers.fit_fasttext(*corpora.labelled(name, "train"), folder)
        for name in ("shopping", "nlpcc2014")
    }


@pytest.mark.parametrize("tool", [OURS, FASTTEXT])
@pytest.mark.parametrize(
    ("call", "name"), [("polarity", "shopping"), ("polarity", "epidemic"), ("emotion", "nlpcc2014")]
)
def test_one_text(measure, corpora, fasttext_models, call, name, tool):
    texts, _ = corpora.labelled(name, "test")
    theirs = peers.fasttext_predictor(fasttext_models["shopping" if call == "polarity" else name])
    predict = getattr(pk, call) if tool == OURS else theirs
    measure(
        "bundled-speed",
        f"`pk.{call}`, {name}",
        tool,
        lambda: [*map(predict, texts)],
        units=len(texts),
    )


def test_report(report, corpora, tmp_path):
    """Start-up is the time of the same command on the first hundred reviews."""
    texts = corpora.labelled("shopping", "train")[0] + corpora.labelled("shopping", "test")[0]
    for count in 100, 100_000:
        with (tmp_path / f"{count}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(zip(["text", *(texts * 7)[:count]]))

    def seconds(command, count, output):
        start = time.perf_counter()
        words = [command, f"{count}.csv", "--output", output]
        subprocess.run([sys.executable, "-m", "pykernel", *words], cwd=tmp_path, check=True)
        return time.perf_counter() - start

    for command, output in {"polarity": "out.csv", "report": "out.html"}.items():
        small, large = (
            min(seconds(command, count, output) for _ in range(3)) for count in (100, 100_000)
        )
        report.add("report", "100,000 reviews", f"`pykernel {command}`", large - small)
    report.add(
        "report",
        "100,000 reviews",
        "the page",
        f"{(tmp_path / 'out.html').stat().st_size / 1000:.0f} KB",
    )
