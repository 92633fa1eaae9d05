"""What differs between Linux, Windows, Arm and free-threaded Python, and what must not."""

import hashlib
import io
import json
import multiprocessing
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pykernel as pk
from pykernel import _container, _model
from pykernel.classify import TextClassifier
from pykernel.compat import jieba, pycrfsuite
from tests.commands import REVIEWS, TOPICS, read_csv, write
from tests.marks import windows, without_gil
from tests.samples import answer, saved_elsewhere

pytestmark = pytest.mark.usefixtures("scratch_folder")
ROOT = Path(__file__).parents[1]

# Of the answers on x86-64 Linux. Whoever retrains a bundled model takes them from there again.
DIGESTS = {
    "cut": "d9bdcc551c5b32f2",
    "tag": "4167030e9ad60b33",
    "jieba": "f73b74f6adddeb79",
    "polarity": "a63a796feb826e43",
    "emotion": "fe63bb37886860e5",
}
CALLS = {
    "cut": pk.cut,
    "tag": pk.tag,
    "jieba": lambda text: [tuple(pair) for pair in jieba.posseg.cut(text)],
    "polarity": lambda text: round(pk.polarity(text), 4),
    "emotion": lambda text: pk.emotion(text)[0],
}


def digest_of(name):
    texts = [row["text"] for path in (REVIEWS, TOPICS) for row in read_csv(path)]
    answers = json.dumps([CALLS[name](text) for text in texts])
    return hashlib.sha256(answers.encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", CALLS)
def test_the_bundled_models_answer_as_on_linux(name):
    assert digest_of(name) == DIGESTS[name]


@pytest.mark.parametrize("platform", ["windows", "arm", "free-threaded"])
def test_models_from_another_platform_answer_as_they_did_there(platform):
    for name, contents, expected in saved_elsewhere(platform):
        assert_allclose(answer(_model.from_bytes(contents)), expected, atol=1e-6, err_msg=name)


@pytest.mark.parametrize("code", "bBhHiIlLqQfd")
def test_an_array_keeps_its_type_in_a_file(code):
    given = np.arange(3, dtype=code)
    found = np.asarray(_container.decode(b"".join(_container.encode({"a": given})))["a"])
    assert_array_equal(found, given, strict=True)


def test_chinese_paths(run):
    texts = write("评论 𠮷/订单.csv", "text,label\n很好用,好\n太差了,差\n")
    run("train", texts, "--model", "评论 𠮷/模型.pk")
    run("predict", texts, "--model", "评论 𠮷/模型.pk", "--output", "评论 𠮷/结果.xlsx")
    assert run("cut", "评论 𠮷/结果.xlsx", "--text-column", "text") == run("cut", texts)

    tokenizer = jieba.Tokenizer(write("评论 𠮷/词典.txt", "云原生 5\n"))
    assert tokenizer.lcut("云原生") == ["云原生"]

    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.append([["北"], ["京"]], ["B", "E"])
    trainer.train("评论 𠮷/标注")
    with pycrfsuite.Tagger().open("评论 𠮷/标注") as tagger:
        assert tagger.tag([["北"], ["京"]]) == ["B", "E"]


def in_gbk(*words, given=b""):
    environment = os.environ | {"PYTHONIOENCODING": "gbk", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "pykernel", *words]
    return subprocess.run(command, input=given, capture_output=True, cwd=ROOT, env=environment)


def test_a_gbk_console_may_be_given_what_it_cannot_show():
    assert in_gbk("cut", given="很好😀".encode()).stdout.decode().split()[-1] == "😀"
    failed = in_gbk("cut", "没有😀.txt")
    assert failed.returncode == 1
    assert failed.stderr.decode("gbk").startswith("pykernel: 没有\\U0001f600.txt: ")


def test_gbk_from_a_pipe_is_read_when_named():
    given = "我爱北京".encode("gbk")
    assert b"give its encoding with --encoding" in in_gbk("cut", given=given).stderr
    assert in_gbk("cut", "--encoding", "gbk", given=given).stdout.decode() == "我 爱 北京\n"


def test_ctrl_c_leaves_no_unfinished_file(monkeypatch):
    class Keyboard(io.BytesIO):
        def read1(self, size):
            if data := super().read1(size):
                return data
            raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Keyboard("我爱北京\n".encode())))
    assert pk.cli.main(["cut", "--output", "out.txt"]) == 130
    assert list(Path().iterdir()) == []


def test_a_spawned_worker_takes_a_model(topics):
    model = TextClassifier().fit(*topics)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(model.predict_one, "比赛").result() == model.predict_one("比赛")


def test_threads_may_all_make_the_first_call(run_python):
    code = """
        from concurrent.futures import ThreadPoolExecutor
        import pykernel as pk
        from pykernel.compat.jieba import posseg
        calls = [pk.cut, pk.tag, pk.polarity, pk.emotion, posseg.lcut] * 4
        with ThreadPoolExecutor(len(calls)) as pool:
            found = list(pool.map(lambda call: call("房间很干净"), calls))
        print(found == [call("房间很干净") for call in calls])
    """
    assert run_python(textwrap.dedent(code)) == "True"


@windows
def test_an_output_that_excel_has_open_is_refused_before_the_work(fail):
    import _winapi

    path = write("结果.csv", "old")
    only_readers = 1  # FILE_SHARE_READ, as Excel allows
    handle = _winapi.CreateFile(
        path, _winapi.GENERIC_WRITE, only_readers, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    message = fail("polarity", "missing.txt", "--output", path)
    _winapi.CloseHandle(handle)
    assert "结果.csv: it is in use" in message


@windows
def test_a_file_that_cannot_be_replaced_is_kept(fail):
    path = Path(write("结果.csv", "old"))
    with path.open() as held:
        assert "结果.csv: it is in use" in fail("polarity", REVIEWS, "--output", path)
        assert (held.read(), list(Path().iterdir())) == ("old", [path])


@without_gil
def test_importing_leaves_the_gil_off(run_python):
    code = """
        import sys, pykernel as pk
        from pykernel.compat import jieba
        pk.classify.TextClassifier("gis").fit(["很好", "很差"], [1, 0]).predict(jieba.lcut("很好"))
        print(sys._is_gil_enabled())
    """
    unforced = {name: value for name, value in os.environ.items() if name != "PYTHON_GIL"}
    assert run_python(textwrap.dedent(code), env=unforced) == "False"
