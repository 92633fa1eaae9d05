"""The drop-ins under the originals' names, after `install()`."""

import importlib
import os
import pickle
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import sklearn_crfsuite

from benchmarks.jieba_modes import load_jieba

jieba = load_jieba()


@pytest.fixture
def run_installed(run_python, tmp_path_factory):
    """Runs code after `install()`. The package `without` is then as good as not installed."""

    def run(code, without=None):
        prelude = ""
        if without and os.name == "nt":
            pytest.skip("Windows does not let every user make links")
        if without:
            # Its folder on `sys.path` gives way to one that links to all else in it.
            folder = Path(importlib.import_module(without).__file__).parents[1]
            links = tmp_path_factory.mktemp("packages")
            for each in folder.iterdir():
                if each.name != without:
                    (links / each.name).symlink_to(each)
            prelude = f"import sys; sys.path[sys.path.index({str(folder)!r})] = {str(links)!r}\n"
        prelude += "import warnings; warnings.filterwarnings('ignore', module='.*jieba')\n"
        prelude += "import pykernel.compat; pykernel.compat.install()\n"
        return run_python(prelude + textwrap.dedent(code))

    return run


def test_install(run_python):
    pytest.importorskip("hmmlearn")
    code = """
        import pickle, pykernel.compat
        pykernel.compat.install()
        import jieba.posseg as pseg, jieba.analyse, pycrfsuite, sklearn_crfsuite.scorers
        from jieba import dt
        from jieba.analyse.tfidf import TFIDF
        from hmmlearn.hmm import CategoricalHMM, GaussianHMM
        from hmmlearn import utils
        found = pseg.POSTokenizer, type(dt), TFIDF, pycrfsuite.Tagger, sklearn_crfsuite.CRF
        assert all(each.__module__.startswith("pykernel") for each in (*found, CategoricalHMM))
        jieba.add_word("云原生网关", tag="nz")
        assert jieba.analyse.extract_tags("云原生网关", allowPOS=["nz"]) == ["云原生网关"]
        assert pickle.loads(pickle.dumps(GaussianHMM(3))).n_components == 3
        crf = sklearn_crfsuite.CRF("arow").fit([[["a"], ["b"]]], [["A", "B"]])
        print(*crf.predict_single([["b"]]), utils.__name__)
    """
    assert run_python(textwrap.dedent(code)) == "B hmmlearn.utils"


def test_installing_too_late_warns(run_python):
    code = """
        import pycrfsuite, pykernel.compat
        try:
            pykernel.compat.install()
        except RuntimeWarning as warning:
            print(warning)
    """
    assert "pycrfsuite is already imported" in run_python(textwrap.dedent(code))


@pytest.mark.parametrize(
    "expression",
    [
        "Path(import_module(package).__file__).with_name(name).read_bytes()",
        "Path(import_module(package).__path__[0], name).read_bytes()",
        "Path(find_spec(package).origin).with_name(name).read_bytes()",
        "Path(find_spec(package).submodule_search_locations[0], name).read_bytes()",
        "pkgutil.get_data(package, name)",
        "files(package).joinpath(name).read_bytes()",
    ],
)
def test_jiebas_data_files_are_found(run_installed, expression):
    names = "dict.txt", "analyse/idf.txt", "finalseg/prob_start.p", "posseg/prob_start.p"
    code = f"""
        import pkgutil
        from importlib import import_module
        from importlib.resources import files
        from importlib.util import find_spec
        from pathlib import Path
        for path in {names}:
            package, _, name = f"jieba/{{path}}".replace("/", ".", path.count("/")).partition("/")
            print(len({expression}))
        print(import_module("jieba.analyse").TFIDF.__module__)
    """
    sizes = [str((Path(jieba.__file__).parent / name).stat().st_size) for name in names]
    assert run_installed(code).split() == [*sizes, "pykernel.compat.jieba.analyse.tfidf"]


def test_submodules(run_installed):
    code = """
        import jieba, os
        assert "prob_emit.p" in os.listdir(os.path.dirname(jieba.finalseg.__file__))
        import importlib.util, jieba.posseg.viterbi, jieba.finalseg.prob_start
        import sparse_dot_topn.api, sparse_dot_topn.lib._sparse_dot_topn_core as core
        from jieba.analyse.textrank import TextRank
        from jieba.analyse.tfidf import TFIDF
        from jieba.posseg.viterbi import viterbi
        from sklearn_crfsuite import compat
        assert jieba.posseg.viterbi is viterbi
        assert jieba.finalseg.prob_start.P == jieba.finalseg.start_P
        assert sparse_dot_topn.api.sp_matmul is sparse_dot_topn.sp_matmul
        assert core is sparse_dot_topn._core
        assert compat.__name__ == "sklearn_crfsuite.compat"
        assert importlib.util.find_spec("jieba.nothing") is None
        print(*jieba.analyse.textrank("北京欢迎游客"), *jieba.analyse.tfidf("北京欢迎游客"))
    """
    expected = jieba.analyse.textrank("北京欢迎游客") + jieba.analyse.tfidf("北京欢迎游客")
    assert run_installed(code).split() == expected


@pytest.mark.parametrize("options", [[], ["-p"], ["-a", "-d", "|"]])
def test_jiebas_command_line(run_installed, tmp_path, options):
    (tmp_path / "text.txt").write_text("看云原生网关\n我爱北京\n", encoding="utf-8")
    (tmp_path / "user.txt").write_text("云原生网关 nz\n", encoding="utf-8")
    arguments = [str(tmp_path / "text.txt"), "-q", "-u", str(tmp_path / "user.txt"), *options]

    def printed(module):
        command = [sys.executable, "-m", module, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    code = f"""
        import runpy, sys
        sys.argv[1:] = {arguments}
        runpy.run_module("jieba", run_name="__main__", alter_sys=True)
        assert pykernel.compat.jieba.get_FREQ("云原生网关")
    """
    assert run_installed(code) == printed("pykernel.compat.jieba") == printed("jieba")


def test_pairs_that_jieba_pickled(run_installed):
    pairs = jieba.posseg.lcut("我爱北京")
    pickles = [pickle.dumps((pairs, {*pairs}), protocol) for protocol in range(2, 6)]
    code = f"""
        import pickle, jieba.posseg
        pairs = jieba.posseg.lcut("我爱北京")
        print(*(pickle.loads(each) == (pairs, {{*pairs}}) for each in {pickles}))
    """
    assert run_installed(code) == "True True True True"


@pytest.mark.parametrize("without", [None, "sklearn_crfsuite"])
def test_estimators_that_sklearn_crfsuite_pickled(run_installed, tmp_path, without):
    X, y = [[["a"], ["b"]]] * 3, [["A", "B"]] * 3
    models = [
        sklearn_crfsuite.CRF(c2=0.5).fit(X, y),
        sklearn_crfsuite.CRF(c2=0.5, model_filename=str(tmp_path / "model")).fit(X, y),
        sklearn_crfsuite.CRF(c2=0.5),
    ]
    del models[0].keep_tempfiles  # as in older versions
    (tmp_path / "models.pickle").write_bytes(pickle.dumps(models))
    code = f"""
        import pathlib, pickle
        from sklearn.base import clone
        models = pickle.loads(pathlib.Path({str(tmp_path / "models.pickle")!r}).read_bytes())
        for crf in models[:2]:
            assert crf.training_log_.last_iteration["loss"] > 0
            assert pickle.loads(pickle.dumps(crf)).predict_single([["b"]]) == ["B"]
        for crf in models:
            assert clone(crf).get_params() == crf.get_params()
            assert crf.fit([[["a"], ["b"]]], [["C", "D"]]).predict_single([["b"]]) == ["D"]
        print(models[0], type(models[0]).__module__)
    """
    assert run_installed(code, without) == "CRF(c2=0.5) pykernel.compat.sklearn_crfsuite.estimator"


@pytest.mark.parametrize("without", [None, "hmmlearn"])
def test_a_model_that_hmmlearn_pickled(run_installed, without):
    X = [[0], [1], [1], [2], [0]] * 4
    model = pytest.importorskip("hmmlearn.hmm").CategoricalHMM(2, random_state=0).fit(X)
    code = f"""
        import pickle
        from sklearn.base import clone
        model = pickle.loads({pickle.dumps(model)})
        assert "n_components=2" in repr(model) and type(model).__module__.startswith("pykernel")
        model.init_params = ""
        print(model.score({X}), model.fit({X}).score({X}), clone(model).n_components)
    """
    model.init_params = ""
    expected = model.score(X), model.fit(X).score(X), 2
    np.testing.assert_allclose([*map(float, run_installed(code, without).split())], expected)


def test_small_products_without_sparse_dot_topn(run_installed):
    code = """
        import numpy as np
        from scipy.sparse import csr_matrix
        from sparse_dot_topn import sp_matmul_topn
        A, B = csr_matrix([[1.0, 2], [0, 0]]), csr_matrix([[1.0, 0, 3], [0, 1, 1]])
        for top_n in 1, 2, 9:
            print(sp_matmul_topn(A, B, top_n, sort=True).data)
        print(sp_matmul_topn(A[1:], B, 2).nnz, sp_matmul_topn(A[:0], B, 2).shape)
        try:
            sp_matmul_topn(-A, B, 2)
        except ModuleNotFoundError as error:
            print(str(error).partition(": ")[2])
    """
    printed = run_installed(code, "sparse_dot_topn").splitlines()
    assert printed == ["[5.]", "[5. 2.]", "[5. 2. 1.]", "0 (0, 3)", "pip install sparse-dot-topn"]
