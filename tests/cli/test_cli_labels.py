"""Several labels a text, weights, unlabelled texts, tags and stop words, through the commands."""

import json

import pytest

import pykernel as pk
from tests.commands import TOPICS, read_csv, write

pytestmark = pytest.mark.usefixtures("scratch_folder")

ROWS = [("足球比赛", "3"), ("银行利率", "4"), ("足球比赛 银行利率", "3;4"), ("红烧排骨", "5")]


def table(separator=";"):
    rows = (
        f"{text}{n}\t{label.replace(';', separator)}\n" for n in range(8) for text, label in ROWS
    )
    return write("t.tsv", "text\tlabel\n" + "".join(rows))


@pytest.mark.parametrize(
    ("separator", "options"), [(";", []), ("|", []), ("、", ["--label-separator", "、"])]
)
def test_several_labels(run, separator, options):
    run("train", table(separator), "--model", "m.pk", *options)
    assert pk.load("m.pk").classes_.tolist() == ["3", "4", "5"]
    label, _, _ = run("predict", write("q.txt", "银行利率 足球比赛\n"), "--model", "m.pk").split(
        "\t"
    )
    assert sorted(label.split(";")) == ["3", "4"]
    report = json.loads(run("evaluate", "t.tsv", "--model", "m.pk", "--json", *options))
    assert report["micro"]["f1"] == 1


def test_lists_in_json_and_fasttext(run):
    records = ({"text": text, "labels": label.split(";")} for text, label in ROWS * 3)
    write("t.jsonl", "".join(json.dumps(each) + "\n" for each in records))
    lines = (f"__label__{label.replace(';', ' __label__')} {text}\n" for text, label in ROWS * 3)
    for name in "t.jsonl", write("t.txt", "".join(lines)):
        run("train", name, "--model", "m.pk")
        assert pk.load("m.pk").gives_several
        assert "micro average" in run("evaluate", name, "--model", "m.pk")


def test_a_cell_that_may_be_a_list_never_becomes_a_class_in_silence(run, fail):
    assert "could be one class or several" in fail("train", table(","), "--model", "m.pk")
    run("train", "t.tsv", "--model", "m.pk", "--label-separator", "")
    assert "3,4" in pk.load("m.pk").classes_
    assert "accuracy" in run("evaluate", "t.tsv", "--model", "m.pk")
    assert "the model gives one" in fail("evaluate", table(";"), "--model", "m.pk")


def test_weights(run, fail):
    write("t.csv", "text,label,w\n苹果,a,1\n苹果,b,9\n香蕉,a,1\n汽车,b,1\n")
    run("train", "t.csv", "--model", "m.pk", "--weight-column", "w")
    assert pk.load("m.pk").predict_one("苹果")[0] == "b"
    assert "no column 'x'" in fail("train", "t.csv", "--model", "m.pk", "--weight-column", "x")
    write("t.csv", "text,label,w\n苹果,a,1\n汽车,b,多\n")
    assert "the weight '多'" in fail("train", "t.csv", "--model", "m.pk", "--weight-column", "w")


def test_unlabelled_texts_balance_and_least_probability(run):
    write("more.txt", "世界杯足球进球喵呜\n" * 30)
    run(
        "train", TOPICS, "--model", "m.pk", "--unlabelled", "more.txt", "--class-weight", "balanced"
    )
    model = pk.load("m.pk")
    assert model.class_weight == "balanced" and "[喵]" in model.vectorizer_.get_feature_names_out()
    write("q.txt", "央行下调存款利率\nzzz\n")
    run("predict", "q.txt", "--model", "m.pk", "--min-probability", 0.4, "--output", "out.csv")
    assert [row["label"] for row in read_csv("out.csv")] == ["财经", ""]
    write("t.csv", "text,label\n央行下调存款利率,财经\nzzz,体育\n")
    report = json.loads(
        run("evaluate", "t.csv", "--model", "m.pk", "--min-probability", 0.4, "--json")
    )
    assert (report["accuracy"], report["answered"]) == (1, 0.5)


def test_tags_and_stop_words(run):
    write("raw.txt", "一般来说 這是我的北京\n")
    assert run("cut", "raw.txt", "--tags").split()[-3:] == ["我/r", "的/u", "北京/ns"]
    assert run("cut", "raw.txt", "--stop-words") == "北京\n"
    assert run("cut", "raw.txt", "--stop-words", "--tags") == "北京/ns\n"
    assert "北京" not in run("cut", "raw.txt", "--stop-list", write("stop.txt", "北京\n,\n\n"))


def test_forced_words(run):
    options = write("raw.txt", "今天天气好\n"), "--user-dict", write("words.txt", "天天\n")
    assert run("cut", *options) == "今天 天气 好\n"
    assert "天天" in run("cut", *options, "--force-words").split()
