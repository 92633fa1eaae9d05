"""The library in a process: what it imports, signals, forks and instruction sets."""

import os
import textwrap

import joblib
import pytest

from benchmarks.endless import ENDLESS, interrupted
from pykernel import _core
from pykernel.classify import METHODS, TextClassifier
from tests.marks import lazy_imports, posix

HEAVY = "print(*sorted({'numpy', 'scipy', 'sklearn', 'numba'} & set(sys.modules)))"


@lazy_imports
@pytest.mark.parametrize("call", ["cut('我爱北京')", "polarity('很好')"])
def test_serving_imports_nothing_heavy(run_python, call):
    assert run_python(f"import sys, pykernel; pykernel.{call}; {HEAVY}") == ""


@lazy_imports
@pytest.mark.parametrize("method", METHODS)
def test_a_loaded_classifier_needs_at_most_numpy(run_python, topics, tmp_path, method):
    TextClassifier(method).fit(*topics).save(tmp_path / "model.pk")
    code = f"import sys, pykernel; pykernel.load({str(tmp_path / 'model.pk')!r}).predict_one('球')"
    assert run_python(f"{code}; {HEAVY}") in ("", "numpy")


@lazy_imports
def test_labelling_a_file_imports_nothing_heavy(run_python, tmp_path):
    words = ["polarity", "examples/reviews.csv", "--output", str(tmp_path / "out.csv")]
    assert run_python(f"import sys; from pykernel.cli import main; main({words}); {HEAVY}") == ""


@lazy_imports
def test_a_first_cut_writes_and_prints_nothing(run_python):
    code = """
        import os, sys
        sys.dont_write_bytecode = True
        def refuse(event, arguments):
            if event == "os.mkdir" or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
                os.abort()
        sys.addaudithook(refuse)
        import pykernel
        assert pykernel.cut("我爱北京") == ["我", "爱", "北京"]
    """
    assert run_python(textwrap.dedent(code)) == ""


def test_every_instruction_set_gives_the_same_bits(run_python):
    code = """
        import hashlib, pathlib, pickle
        import numpy as np, pykernel as pk
        texts = pathlib.Path("examples/topics.csv").read_text(encoding="utf-8").split()
        X = pk.features.TextVectorizer(char_ngrams=(1, 2)).fit_transform(texts)
        results = [pk.cut("".join(texts)), pk.polarity(texts), X.data]
        results += pk.neighbors.CosineIndex(X).search(X)
        for size in (4, 9, 20):
            scores = np.random.default_rng(0).normal(size=(2000, size))
            results += pk.sequence.viterbi(scores, scores[:size])
            results.append(pk.sequence.forward_backward(scores, scores[:size])[0].round(9))
        print(pk._core.instruction_set(), hashlib.sha256(pickle.dumps(results)).hexdigest())
    """
    names = _core.instruction_sets()
    runs = [run_python(textwrap.dedent(code), env=os.environ | {"PYKERNEL_ISA": n}) for n in names]
    assert runs == [f"{name} {runs[0].split()[1]}" for name in names]


@posix
def test_threads_work_after_a_fork(run_python):
    code = """
        import os, warnings, pykernel as pk
        warnings.simplefilter("ignore", DeprecationWarning)
        cut = lambda: pk.segment.default_segmenter().cut_batch(["我爱北京" * 500] * 200, n_jobs=2)
        expected = cut()
        if os.fork() == 0:
            os._exit(cut() != expected)
        print(os.wait()[1])
    """
    assert run_python(textwrap.dedent(code)) == "0"


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_long_call(run_python, name):
    """The signal comes from another thread, so this also shows that the call frees the GIL."""
    assert run_python(interrupted(name)).startswith("我 爱 北京")


@posix
def test_a_dense_search_runs_again_after_a_fork(run_python):
    code = """
        import os, signal, warnings, numpy as np, pykernel as pk
        warnings.simplefilter("ignore", DeprecationWarning)
        X = np.random.default_rng(0).normal(size=(2000, 64))
        index = pk.neighbors.CosineIndex(X)
        before = index.search(X, n_jobs=2)
        if os.fork() == 0:
            signal.alarm(60)
            os._exit(not all(np.array_equal(before, index.search(X, n_jobs=n)) for n in (1, 2)))
        print(os.wait()[1])
    """
    assert run_python(textwrap.dedent(code)) == "0"


SCORE = "import pykernel.features as f; print(f.chi_square([[1, 0], [0, 1]], [0, 1]))"


@posix
def test_numbas_cache_may_be_full(run_python, tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    assert run_python(f"{limit}; {SCORE}", env=environment) == "[2. 2.]"


def test_numbas_cache_may_be_damaged(run_python, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    run_python(SCORE, env=environment)
    files = list(tmp_path.rglob("*.nb?"))
    for path in files:
        path.write_bytes(b"")
    assert run_python(SCORE, env=environment) == "[2. 2.]"
    assert files and all(path.stat().st_size for path in files)


def test_every_core_means_those_that_joblib_counts(run_python):
    code = "import pykernel; print(pykernel._core.thread_count(-1))"
    assert run_python(code, env=os.environ | {"LOKY_MAX_CPU_COUNT": "1"}) == "1"
    assert _core.thread_count(-1) == joblib.cpu_count()


def test_a_sub_interpreter_is_refused_at_import(run_python):
    pytest.importorskip("_testcapi")
    inner = "try: import pykernel\nexcept ImportError as error: print(error, flush=True)"
    code = f"import _testcapi; _testcapi.run_in_subinterp({inner!r})"
    assert "cannot run in a sub-interpreter" in run_python(code)
