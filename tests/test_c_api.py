"""Builds examples/toolkit.pyx against the installed package, and calls it."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from pykernel.neighbors import CosineIndex
from pykernel.sequence import forward_backward, viterbi
from tests.marks import posix

SETUP = """
from pathlib import Path
import pykernel
from Cython.Build import cythonize
from setuptools import Extension, setup

module = Extension("toolkit", ["toolkit.pyx"], [pykernel.get_include()], extra_compile_args=["-O0"])
setup(ext_modules=cythonize(module, include_path=[str(Path(pykernel.__file__).parents[1])]))
"""


@posix
def test_another_extension_calls_the_kernels(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "examples/toolkit.pyx", tmp_path)
    subprocess.run([sys.executable, "-c", SETUP, "-q", "build_ext", "-i"], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    import toolkit

    scores = np.random.default_rng(0).normal(size=(30, 5))
    path, marginals = toolkit.decode(scores, scores[:5])
    assert_array_equal(path, viterbi(scores, scores[:5])[0])
    assert_array_equal(marginals, forward_backward(scores, scores[:5])[0])
    X = sparse.csr_array(scores)
    assert_array_equal(toolkit.neighbors(X, 3), CosineIndex(X).search(X, 3)[1])
    with pytest.raises(ValueError, match="NaN"):
        toolkit.decode(scores * np.nan, scores[:5])
    with pytest.raises(ValueError, match="above the row count"):
        toolkit.neighbors(X, 31)
