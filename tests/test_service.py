"""What a service depends on: threads, workers, memory and files."""

import asyncio
import os
import runpy
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import pykernel as pk
from pykernel.classify import TextClassifier
from tests.marks import linux, with_gil

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def model_path(tmp_path_factory, topics):
    path = tmp_path_factory.mktemp("service") / "topics.pk"
    TextClassifier().fit(*topics).save(path)
    return path


def test_the_example_service(model_path, monkeypatch):
    monkeypatch.setenv("MODEL", str(model_path))
    service = runpy.run_path(str(ROOT / "examples/service.py"))
    answer = asyncio.run(service["classify"](service["Request"](text="主队加时赛绝杀对手")))
    assert (answer.label, answer.probability) == pk.load(model_path).predict_one(
        "主队加时赛绝杀对手"
    )


@with_gil
@pytest.mark.parametrize("call", ["pk.cut", "pk.polarity", "jieba.lcut"])
def test_a_long_call_frees_the_gil(run_python, call):
    code = f"""
        import sys, threading, pykernel as pk
        from pykernel.compat import jieba
        {call}("好")
        sys.setswitchinterval(1000)  # now the other thread runs only if the call lets it
        ready, seen = threading.Event(), []
        threading.Thread(target=lambda: seen.append(ready.wait())).start()
        ready.set()
        {call}("很好，" * 10**6)
        print(seen)
    """
    assert run_python(textwrap.dedent(code)) == "[True]"


@linux
def test_a_mapped_models_pages_are_shared(model_path, run_python):
    model = pk.load(model_path, mmap=True)
    code = f"""
        import re, pykernel as pk
        model = pk.load({str(model_path)!r}, mmap=True)
        model.predict_one("比赛")
        with open("/proc/self/smaps") as file:
            mapping = file.read().partition({str(model_path)!r})[2]
        for name in "Rss", "Private_Clean", "Private_Dirty":
            print(re.search(name + r": *(\\d+)", mapping)[1])
    """
    resident, *private = map(int, run_python(textwrap.dedent(code)).split())
    assert resident > 5000 and private == [0, 0] and model.classes_.size


@linux
def test_a_forked_worker_shares_a_loaded_models_pages(model_path, run_python):
    code = f"""
        import os, pathlib, re, pykernel as pk
        model = pk.load({str(model_path)!r})
        if os.fork() == 0:
            for code in range(0x4E00, 0x9000, 2):
                model.predict_one(chr(code) + chr(code + 1))
            usage = pathlib.Path("/proc/self/smaps_rollup").read_text()
            print(re.search(r"Private_Dirty: *(\\d+)", usage)[1], flush=True)
            os._exit(0)
        os.wait()
    """
    assert int(run_python(textwrap.dedent(code))) * 1024 < model_path.stat().st_size / 2


@linux
def test_memory_is_flat_over_a_million_calls(model_path, run_python):
    code = f"""
        import itertools, pathlib, pykernel as pk
        from pykernel.compat import jieba
        model = pk.load({str(model_path)!r})
        calls = pk.cut, pk.polarity, jieba.lcut, jieba.posseg.lcut, model.predict_one
        texts = (f"第{{n}}场比赛{{chr(0x4E00 + n % 20_000)}}很精彩" for n in itertools.count())
        calls *= 100_000  # once: the allocator would keep a second copy's 4 MB
        for _ in range(2):
            for call, text in zip(calls, texts):
                call(text)
            print(pathlib.Path("/proc/self/statm").read_text().split()[1])
    """
    first, second = map(int, run_python(textwrap.dedent(code)).split())
    assert (second - first) * os.sysconf("SC_PAGE_SIZE") < 2_000_000  # 4 bytes a call


@linux
def test_a_save_that_is_killed_leaves_the_old_file(model_path, tmp_path):
    path = Path(shutil.copy(model_path, tmp_path))
    code = f"""
        import os, signal, pykernel as pk
        os.fsync = lambda file: os.kill(os.getpid(), signal.SIGKILL)
        pk.segment.default_segmenter().save({str(path)!r})
    """
    assert subprocess.run([sys.executable, "-c", textwrap.dedent(code)], cwd=ROOT).returncode == -9
    assert path.read_bytes() == model_path.read_bytes()


@pytest.mark.skipif(not (shutil.which("setpriv") and os.geteuid() == 0), reason="changes the user")
def test_as_a_user_who_can_write_nowhere(tmp_path):
    code = """
        import os, pykernel as pk
        from pykernel.compat import jieba
        assert os.geteuid() != 0 and not os.access(pk.__path__[0], os.W_OK)
        model = pk.classify.TextClassifier().fit(["很好", "很差"], [1, 0])  # compiles with Numba
        print(*pk.cut("我爱北京"), *jieba.cut("我爱北京"), *model.predict(["好"]))
    """
    # That user may still read everything, wherever Python is installed.
    user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    user += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    if subprocess.run([*user, "true"], capture_output=True).returncode:
        pytest.skip("this system does not allow the change")
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "TMPDIR"], str(tmp_path))
    command = [*user, sys.executable, "-W", "error", "-c", textwrap.dedent(code)]
    done = subprocess.run(
        command, env=os.environ | places, cwd=ROOT, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("我 爱 北京 我 爱 北京 1\n", "")


@pytest.mark.filterwarnings("ignore")  # Dask's, as it closes its sockets
def test_dask_gives_the_one_process_answers(model_path, topics, tmp_path):
    import dask.bag
    from dask.distributed import Client

    from examples import on_dask

    texts, labels = topics
    (tmp_path / "texts.txt").write_text("\n".join(texts) + "\n", "utf-8")
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        bag = on_dask.read_texts(str(tmp_path / "*.txt"), block=900)
        assert bag.npartitions > 3
        assert (
            on_dask.classify(bag, str(model_path)).compute()
            == pk.load(model_path).predict(texts).tolist()
        )
        pairs = on_dask.count_pairs(bag)
        counts = on_dask.count_features(
            dask.bag.from_sequence(zip(texts, labels, strict=True), npartitions=7)
        )

    whole = pk.features.Cooccurrence().fit(texts)
    words = list(whole.vocabulary_)
    np.testing.assert_array_equal(pairs.pmi(words, words), whole.pmi(words, words))
    vectorizer = pk.features.TextVectorizer()
    gains = pk.features.information_gain(vectorizer.fit_transform(texts), labels)
    expected = dict(zip(vectorizer.get_feature_names_out(), gains, strict=True))
    assert counts.scores("information_gain") == pytest.approx(expected)
