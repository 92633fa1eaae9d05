"""Tests that only some platforms can run."""

import os
import sys
import sysconfig

import pytest

FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))

posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX's signals, links, fork or cc")
linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
windows = pytest.mark.skipif(os.name != "nt", reason="is about Windows")
lazy_imports = pytest.mark.skipif(sys.version_info[:2] == (3, 14), reason="see platforms.sh")
with_gil = pytest.mark.skipif(FREE_THREADED, reason="is about the GIL")
without_gil = pytest.mark.skipif(not FREE_THREADED, reason="needs a free-threaded Python")
