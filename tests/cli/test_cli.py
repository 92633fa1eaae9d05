"""The commands, run in this process."""

import gzip
import io
import itertools
import json
import re
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

import pykernel as pk
from pykernel.classify import METHODS, TextClassifier
from pykernel.cli import main, progress
from pykernel.cli.commands import train
from pykernel.segment import default_segmenter
from pykernel.tables import decoding
from tests.commands import REVIEWS, TOPICS, read_csv, write
from tests.marks import posix

pytestmark = pytest.mark.usefixtures("scratch_folder")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "topics.pk"
    assert main(["train", str(TOPICS), "--model", str(path)]) == 0
    return path


def test_cut_gives_a_line_of_words_for_each_line(run):
    lines = ["我爱北京", "", " 用 iPhone\t拍照\u3000", "@好🙋我们𠮷"]
    expected = [" ".join(" ".join(pk.cut(line)).split()) for line in lines]
    assert run("cut", write("a.txt", "\n".join(lines)), "--jobs", 2).splitlines() == expected


def test_cut_writes_word_lists_as_json(run):
    assert run("cut", write("a.txt", "我爱北京"), "--output", "out.jsonl") == ""
    assert json.loads(Path("out.jsonl").read_bytes()) == {
        "text": "我爱北京",
        "words": pk.cut("我爱北京"),
    }


def test_polarity_prints_label_probability_and_text(run):
    examples = read_csv(REVIEWS)
    rows = [line.split("\t") for line in run("polarity", REVIEWS, "--force").splitlines()]
    right = 0
    for (label, probability, text), example in zip(rows, examples, strict=True):
        p = pk.polarity(example["text"])
        assert (label, text) == ("positive" if p >= 0.5 else "negative", example["text"])
        assert float(probability) == pytest.approx(max(p, 1 - p), abs=1e-3)
        right += label == example["label"]
    assert right >= 58


def test_blank_lines_keep_their_place_and_draw_a_warning(capsys):
    assert main(["polarity", write("a.txt", "很好\n\n \n太差\n")]) == 0
    out, err = capsys.readouterr()
    assert [line.split("\t")[2] for line in out.splitlines()] == ["很好", "", " ", "太差"]
    assert out.splitlines()[1] == "\t\t"
    assert "a.txt: blank texts (2)" in err


def test_every_method_of_the_library_is_offered():
    assert train.METHODS == METHODS


@pytest.mark.parametrize("method", METHODS)
def test_train_then_predict_agrees_with_the_library(run, method):
    run("train", TOPICS, "--model", "m.pk", "--method", method)
    run("predict", TOPICS, "--model", "m.pk", "--output", "out.csv", "--jobs", 2)
    examples, rows = read_csv(TOPICS), read_csv("out.csv")
    texts = [row["text"] for row in examples]
    expected = TextClassifier(method=method).fit(texts, [row["label"] for row in examples])
    assert [row["text"] for row in rows] == texts
    assert [row["predicted_label"] for row in rows] == expected.predict(texts).tolist()
    assert [float(row["probability"]) for row in rows] == pytest.approx(
        expected.predict_proba(texts).max(axis=1), abs=1e-4
    )


def test_a_folder_is_answered_by_path(run, model):
    path = Path(write("news/a.txt", "足球联赛决赛\n主队夺得冠军"))
    label, _, name = run("predict", "news", "--model", model).rstrip().split("\t")
    assert (label, name) == ("体育", str(path))


def test_evaluate_scores_each_class(run, model):
    sport, finance = (row["text"] for row in read_csv(TOPICS)[:2])
    test = write("a.csv", f"text,label\n{sport},体育\n{finance},体育\n{finance},财经\n")
    assert json.loads(run("evaluate", test, "--model", model, "--json")) == {
        "accuracy": pytest.approx(2 / 3),
        "macro": pytest.approx({"precision": 0.75, "recall": 0.75, "f1": 2 / 3, "support": 3}),
        "classes": {
            "体育": pytest.approx({"precision": 1, "recall": 0.5, "f1": 2 / 3, "support": 2}),
            "财经": pytest.approx({"precision": 0.5, "recall": 1, "f1": 2 / 3, "support": 1}),
        },
    }
    assert run("evaluate", test, "--model", model).splitlines() == [
        "class          precision   recall       F1  support",
        "体育               1.000    0.500    0.667        2",
        "财经               0.500    1.000    0.667        1",
        "",
        "macro average      0.750    0.750    0.667        3",
        "accuracy                             0.667        3",
        "",
        "label \\ predicted  体育  财经",
        "体育                  1     1",
        "财经                  0     1",
    ]


def test_integer_labels_compare_as_text(run):
    TextClassifier().fit(["很好", "真好", "太差", "真差"] * 5, [1, 1, -1, -1] * 5).save("m.pk")
    test = write("a.csv", "text,label\n很好,1.0\n太差,-1\n")
    run("evaluate", test, "--model", "m.pk", "--output", "scores.json")
    assert json.loads(Path("scores.json").read_bytes())["accuracy"] == 1
    run("predict", test, "--model", "m.pk", "--output", "out.csv")
    assert [row["predicted_label"] for row in read_csv("out.csv")] == ["1", "-1"]


def test_labels_that_the_model_lacks_are_reported(fail, model, capsys):
    assert "no class 'negative', 'positive'" in fail("evaluate", REVIEWS, "--model", model)
    test = write("a.csv", "text,label\n足球,体育\n电影,娱乐\n")
    assert main(["evaluate", test, "--model", str(model)]) == 0
    assert "warning: a.csv: the model has no class '娱乐'" in capsys.readouterr().err


def test_texts_never_become_formulas_or_extra_rows(run):
    texts = ["=1+1", "+好", "-差", "@某人", '"=1"', "好\t=1\n=2", "好\ud800"]
    source = write("a.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
    guarded = ["'" + text for text in texts[:5]]
    printed = [line.split("\t")[2] for line in run("polarity", source).splitlines()]
    assert printed == [*guarded, "好 =1 =2", "好\\ud800"]
    for name, delimiter in (("out.csv", ","), ("out.tsv", "\t")):
        run("polarity", source, "--output", name)
        saved = [row["text"] for row in read_csv(name, delimiter=delimiter)]
        assert saved == [*guarded, texts[5], "好\\ud800"]
    run("polarity", source, "--output", "out.jsonl")
    lines = Path("out.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["text"] for line in lines] == texts


def test_a_late_error_leaves_no_output(fail, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 64)
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 32)
    source = write("a.jsonl", '{"text": "很好"}\n' * 150 + "{")
    output = write("out.txt", "earlier results")
    assert "a.jsonl, row 151: " in fail("cut", source)
    assert "a.jsonl, row 151: " in fail("cut", source, "--output", output)
    assert Path(output).read_text() == "earlier results"
    assert sorted(path.name for path in Path().iterdir()) == [source, output]


def test_inputs_are_never_overwritten(fail, model):
    source, document = write("a.csv", "text,label\n好,1\n差,0\n"), write("好/a.txt", "好")
    Path("link.csv").hardlink_to(source)
    before = [Path(path).read_bytes() for path in (source, document, model)]
    assert "is the input" in fail("cut", source, "--output", "link.csv")
    assert "is the input" in fail("train", source, "--model", source)
    assert "is the input" in fail("train", ".", "--model", document)
    assert "is the model" in fail("predict", source, "--model", model, "--output", model)
    assert "is the model" in fail("evaluate", source, "--model", model, "--output", model)
    assert [Path(path).read_bytes() for path in (source, document, model)] == before


def test_unusable_paths_are_named(fail):
    default_segmenter().save("segmenter.pk")
    assert re.search("missing.csv: .*(No such|not find|not found)", fail("cut", "missing.csv"))
    assert "missing.pk" in fail("predict", TOPICS, "--model", "missing.pk")
    assert "reviews.csv" in fail("predict", TOPICS, "--model", REVIEWS)
    assert "not a text classifier" in fail("predict", TOPICS, "--model", "segmenter.pk")
    assert "missing does not exist" in fail("train", TOPICS, "--model", "missing/m.pk")
    assert "is a folder" in fail("cut", TOPICS, "--output", ".")
    assert "cannot write .xls" in fail("cut", TOPICS, "--output", "out.xls")


def test_training_errors_name_the_file(fail):
    assert "a.csv: " in fail("train", write("a.csv", "text,label\n好,1\n棒,1\n"), "--model", "m.pk")
    assert not Path("m.pk").exists()


@pytest.mark.parametrize("option", [("--jobs", "0"), ("--encoding", "chinese?!x")])
def test_bad_option_values_are_usage_errors(option, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["cut", *option])
    assert repr(option[1]) in capsys.readouterr().err


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_at_a_terminal(terminal, run, monkeypatch):
    stderr = io.StringIO()
    stderr.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    run("train", TOPICS, "--model", "m.pk")
    assert ("texts: 100" in stderr.getvalue()) == terminal


CUT = "我 爱 北京\n北京  欢迎　你\n\n你 爱 我\n"


@pytest.mark.parametrize("method", ["crf", "hmm"])
def test_train_and_score_a_segmenter(run, method):
    run("train-segmenter", write("cut.txt", CUT), "--model", "s.pk", "--method", method)
    assert run("cut", write("raw.txt", "我欢迎北京\n"), "--model", "s.pk") == "我 欢迎 北京\n"
    scores = json.loads(run("score-segmenter", "cut.txt", "--model", "s.pk", "--json"))
    assert (scores["f1"], scores["unseen_recall"], scores["words"]) == (1, None, 9)
    assert "unseen words 0.500" in " ".join(
        run("score-segmenter", write("new.txt", "我 南京\n"), "--model", "s.pk").split()
    )


def test_train_a_segmenter_on_raw_text(run):
    run("train-segmenter", REVIEWS, "--model", "s.pk", "--method", "hmm", "--raw")
    assert type(pk.load("s.pk")).__name__ == "HMMSegmenter"


@pytest.mark.parametrize(
    ("content", "message"),
    [("\n", "no sentences"), ("我爱北京天安门\n", "not cut"), ("我/r 爱/v\n", "tags")],
)
def test_a_corpus_that_is_not_cut_words(fail, content, message):
    assert message in fail("train-segmenter", write("bad.txt", content), "--model", "s.pk")
    assert not Path("s.pk").exists()


def test_discover(run):
    write("raw.txt", "我们在网上买了桂髓糕。\n" * 2)
    assert run("discover", "raw.txt").split("\t")[:2] == ["桂髓糕", "2"]
    run("discover", "raw.txt", "--output", "new.csv")
    assert [row["word"] for row in read_csv("new.csv")] == ["桂髓糕"]


def test_user_dictionaries(run, fail):
    write("raw.txt", "蓝翔的云原生网关\n")
    words = (
        "--user-dict",
        write("a.txt", "云原生网关 9 nz\n"),
        "--user-dict",
        write("b.txt", "蓝翔的"),
    )
    assert run("cut", "raw.txt", *words) == "蓝翔的 云原生网关\n"
    assert "dictionary" in fail("cut", "raw.txt", *words, "--output", "b.txt")


def test_cluster(run, fail):
    themes = "球队 比赛 进球 冠军 球员".split(), "银行 利率 股市 基金 投资".split()
    texts = ["和".join(words) for theme in themes for words in itertools.permutations(theme, 3)]
    printed = run("cluster", write("t.txt", "\n".join(texts)), "--clusters", 2, "--output", "g.csv")
    rows = [line.split("\t") for line in printed.splitlines()]
    assert {frozenset(words.split()) for *_, words in rows} == set(map(frozenset, themes))
    assert [size for _, size, _ in rows] == ["60", "60"]
    assert [row["text"] for row in read_csv("g.csv")] == texts
    assert "1 texts cannot make 8" in fail("cluster", write("one.txt", "好\n"), "--clusters", 8)


@pytest.mark.parametrize("paper", [[], ["--paper"]])
@pytest.mark.parametrize("method", ["lexicon", "hierarchical"])
def test_polarity_methods(run, method, paper):
    run("train", REVIEWS, "--model", "m.pk", "--method", method, *paper)
    assert json.loads(run("evaluate", REVIEWS, "--model", "m.pk", "--json"))["accuracy"] > 0.7
    assert run("predict", write("t.txt", "非常满意\n"), "--model", "m.pk").startswith("positive")


def test_titles_are_read(run):
    rows = "标题,text,label\n" + "很满意,收到了,good\n很失望,收到了,bad\n" * 15
    run("train", write("t.csv", rows), "--model", "m.pk", "--method", "hierarchical")
    new = write(
        "t.jsonl", '{"text": "收到了", "title": "很满意"}\n{"text": "收到了", "title": "很失望"}'
    )
    assert [line[:3] for line in run("predict", new, "--model", "m.pk").splitlines()] == [
        "goo",
        "bad",
    ]


def test_subjectivity(run):
    rows = "text,label\n" + "我觉得很好,Subjective\n三月上市,objective\n" * 12
    run("train", write("t.csv", rows), "--model", "m.pk", "--method", "subjectivity")
    assert json.loads(run("evaluate", "t.csv", "--model", "m.pk", "--json"))["accuracy"] == 1


def test_grow_lexicon(run):
    pair = "屏幕非常漂亮，按键非常透亮。第{0}天。\n屏幕非常糟糕，按键非常松垮。第{0}天。\n"
    write("t.txt", "".join(map(pair.format, range(200))))
    write("seeds.csv", "word,polarity\n漂亮,1\n糟糕,-1\n")
    run("grow-lexicon", REVIEWS, "--output", "grown.csv")
    assert {"word": "喜欢", "polarity": "positive"}.items() <= next(
        row for row in read_csv("grown.csv") if row["word"] == "喜欢"
    ).items()
    run("train", "t.txt", "--model", "m.pk", "--method", "lexicon", "--lexicon", "seeds.csv")
    assert run("predict", write("new.txt", "透亮\n"), "--model", "m.pk").startswith("positive")


@pytest.mark.parametrize("method", ["bayes-emotion", "mi-emotion"])
def test_emotion_models(run, method):
    write("t.csv", "text,label\n" + "今天很开心,乐\n今天很生气,anger\n" * 10)
    run("train", "t.csv", "--model", "m.pk", "--method", method)
    write(
        "e.csv",
        "text,label,secondary\n开心,乐,\n开心,like,happiness\n生气,fear,none\n,none,\n嗯,none,\n",
    )
    assert json.loads(run("evaluate", "e.csv", "--model", "m.pk", "--json"))["emotion_score"] == 0.5
    assert run("emotion", "生气", "--model", "m.pk").startswith("怒 anger")
    write("new.txt", "今天很生气\n")
    share = pk.load("m.pk").predict_proba(["今天很生气"]).max()
    assert run("predict", "new.txt", "--model", "m.pk") == f"anger\t{share:.3f}\t今天很生气\n"


@pytest.mark.filterwarnings("default:no installed font")
def test_emotion(run, fail):
    first, *others = run("emotion", "今天非常开心 $a^", "--plot", "out.png").splitlines()
    assert first.startswith("乐 happiness") and "███" in first and "开心" in first
    assert len(others) == 6 and Path("out.png").read_bytes().startswith(b"\x89PNG")
    assert run("emotion", "星期三") == "none\n"
    assert "are for the methods" in fail("train", REVIEWS, "--model", "m.pk", "--paper")


def test_a_read_only_output_is_refused(fail):
    Path(write("out.txt", "mine")).chmod(0o444)
    assert "out.txt: the file is read-only" in fail("cut", REVIEWS, "--output", "out.txt")
    assert Path("out.txt").read_text() == "mine"


@posix
def test_a_loop_of_links_is_one_line(fail):
    Path("loop").symlink_to("loop")
    assert "symbolic links" in fail("cut", REVIEWS, "--output", "loop")
    assert "symbolic links" in fail("cut", "loop")
    assert "symbolic links" in fail("predict", REVIEWS, "--model", "loop")
    write("texts/a.txt", "很好")
    Path("texts/again").symlink_to(".")
    assert "again: is a link to a folder that holds it" in fail("polarity", "texts")


class TestTooLong:
    LIMIT = "longer than the limit of 16,000,000 characters"

    @pytest.mark.parametrize(
        ("name", "opening", "piece"),
        [
            ("line.txt.gz", "", "a"),
            ("line.jsonl.gz", '{"text": "', "a"),
            ("cell.csv.gz", 'text\n很好\n"', "a" * 999 + "\n"),
            ("texts/document.txt.gz", "", "a" * 999 + "\n"),
        ],
    )
    def test_it_is_refused_before_the_end_is_read(self, fail, name, opening, piece):
        contents = opening + piece * (17_000_000 // len(piece))
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(gzip.compress(contents.encode(), 1) + b"a damaged end")
        assert self.LIMIT in fail("polarity", Path(name).parts[0])

    @pytest.mark.parametrize("length", [17_000_000, 70_000_000])
    def test_a_workbooks_cell(self, fail, length):
        book = openpyxl.Workbook()
        book.active.append(["text"])
        book.active.append(["MARK"])
        book.save("small.xlsx")
        with ZipFile("small.xlsx") as small, ZipFile("huge.xlsx", "w", ZIP_DEFLATED) as huge:
            for name in small.namelist():
                huge.writestr(name, small.read(name).replace(b"MARK", b"a" * length))
        assert self.LIMIT in fail("polarity", "huge.xlsx")


def test_a_lexicon_model_says_neutral_but_is_scored_on_sides(run):
    run("train", REVIEWS, "--model", "m.pk", "--method", "lexicon")
    assert run("predict", write("t.txt", "今天星期三\n"), "--model", "m.pk").startswith("neutral")
    write("t.csv", "text,label\n今天星期三,negative\n很满意,positive\n")
    assert json.loads(run("evaluate", "t.csv", "--model", "m.pk", "--json"))["accuracy"] == 1


def test_texts_are_kept_only_on_request(run):
    for option, kept in ([], False), (["--keep-texts"], True):
        run("train", TOPICS, "--model", "m.pk", "--method", "knn", *option)
        assert bool(pk.load("m.pk").explain("足球")[0].text) == kept


def test_labels_are_not_merged_in_silence(capsys):
    write("t.csv", "text,label\n很好,good\n不错,good\n满意,Good\n很差,bad\n")
    assert main(["train", "t.csv", "--model", "m.pk"]) == 0
    assert "Good → good" in capsys.readouterr().err


def test_keywords_are_spelt_as_the_texts_spell_them(run):
    emperors = [f"乾隆是著名的皇帝{i} www.example.com/{i}" for i in range(9)]
    write("t.txt", "\n".join([*emperors, *(f"足球比赛很精彩{i}" for i in range(9))]))
    words = run("cluster", "t.txt", "--clusters", "2").split()
    assert {"乾隆", "著名"} <= set(words) and "<url>" not in words
