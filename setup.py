"""Builds the two extensions. Everything else is in pyproject.toml."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pybind11
from Cython.Build import cythonize
from pybind11.setup_helpers import ParallelCompile
from setuptools import Extension, setup

NO_COMPILER = """\
pykernel needs GCC, and there is no g++ on PATH. MSVC cannot compile its vector code.
Install a pykernel wheel; or install MinGW-w64 for the UCRT, open a new terminal and try again:

    winget install BrechtSanders.WinLibs.POSIX.UCRT
"""

# No fused multiply-add, so that every processor rounds alike.
compile_flags = ["-std=c++20", "-O3", "-g0", "-ffp-contract=off", "-Wno-psabi"]
link_flags = []
options = {}

if sysconfig.get_platform().startswith("win"):  # also when cross-compiling
    # GCC does not align Windows' stack for AVX. With -static, no DLL of MinGW's is needed.
    compile_flags += ["-Wa,-muse-unaligned-vector-move", "-Wa,-mbig-obj"]
    link_flags += ["-static", "-s"]
else:
    compile_flags += ["-fvisibility=hidden", "-pthread"]
    link_flags += ["-pthread"]

if sys.platform == "win32":
    if shutil.which("g++") is None:
        sys.exit(NO_COMPILER)
    options["build_ext"] = {"compiler": "mingw32"}

EXTRA = os.environ.get("PYKERNEL_BUILD_FLAGS", "").split()  # such as a sanitizer's


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in Path("csrc").glob(pattern))


def extension(name: str, sources: list[str]) -> Extension:
    return Extension(
        name,
        sources,
        include_dirs=["csrc", "pykernel/include"],
        depends=[*files("**/*.hpp"), "pykernel/include/pykernel.h"],
        language="c++",
        extra_compile_args=[*compile_flags, *EXTRA],
        extra_link_args=[*link_flags, *EXTRA],
    )


core = extension("pykernel._core", files("bindings/core.pyx", "bindings/*.cpp", "core/**/*.cpp"))
arrays = extension("pykernel._arrays", files("bindings/arrays/*.cpp"))
arrays.include_dirs.append(pybind11.get_include())

ParallelCompile("PYKERNEL_BUILD_JOBS").install()
setup(ext_modules=[*cythonize([core], build_dir="build/cython"), arrays], options=options)
