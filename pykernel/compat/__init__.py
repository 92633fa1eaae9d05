"""Drop-in replacements: change one import, and get the same answers sooner.

    from pykernel.compat import hmmlearn, jieba, pycrfsuite, sklearn_crfsuite

What pykernel does not accelerate goes to the package itself. See docs/compatibility.md.
"""

from pykernel.compat._aliases import install

__all__ = ["install"]
