"""Builds the two extensions. Everything else is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from pybind11.setup_helpers import ParallelCompile, Pybind11Extension
from setuptools import Extension, setup

# No fused multiply-add, so that every instruction set rounds alike.
FLAGS = ["-std=c++20", "-O3", "-g0", "-ffp-contract=off", "-fvisibility=hidden", "-Wno-psabi"]
EXTRA = os.environ.get("PYKERNEL_BUILD_FLAGS", "").split()  # such as a sanitizer's


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in Path("csrc").glob(pattern))


common = {
    "include_dirs": ["csrc", "pykernel/include"],
    "depends": [*files("**/*.hpp"), "pykernel/include/pykernel.h"],
    "language": "c++",
}
core = Extension(
    "pykernel._core",
    files("bindings/core.pyx", "bindings/*.cpp", "core/**/*.cpp"),
    extra_compile_args=[*FLAGS, *EXTRA, "-pthread"],
    extra_link_args=[*EXTRA, "-pthread"],
    **common,
)
arrays = Pybind11Extension(
    "pykernel._arrays",
    files("bindings/arrays/*.cpp"),
    extra_compile_args=[*FLAGS, *EXTRA],
    extra_link_args=EXTRA,
    cxx_std=20,
    **common,
)

ParallelCompile("PYKERNEL_BUILD_JOBS").install()
setup(ext_modules=[*cythonize([core], build_dir="build/cython"), arrays])
