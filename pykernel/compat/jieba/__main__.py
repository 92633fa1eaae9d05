"""jieba's own command line, run over the drop-in."""

import runpy

from pykernel.compat import install

if __name__ == "__main__":
    install("jieba")
    runpy.run_module("jieba", run_name="__main__")
