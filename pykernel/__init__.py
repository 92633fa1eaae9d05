"""Fast Chinese word segmentation and text classification.

The subpackages `segment`, `sequence`, `features`, `neighbors`, `cluster`, `classify`, `sentiment`
and `compat` load on first use.
"""

from __future__ import annotations

import importlib
import os

from pykernel._container import ModelError
from pykernel._model import bundled, load
from pykernel.segment import default_segmenter
lazy from pykernel.sentiment.pretrained import sides_of

TYPE_CHECKING = False  # importing typing would add a fifth to the start-up time
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType
    from typing import overload

    import numpy as np
    from numpy.typing import NDArray

    from pykernel import classify as classify
    from pykernel import cluster as cluster
    from pykernel import compat as compat
    from pykernel import features as features
    from pykernel import neighbors as neighbors
    from pykernel import sentiment as sentiment
    from pykernel import sequence as sequence
    from pykernel.classify.gated import GatedPredictor
    from pykernel.segment import POSTagger

__version__ = "0.2.0"
__all__ = ["ModelError", "cut", "emotion", "get_include", "load", "polarity", "tag"]


def cut(text: str) -> list[str]:
    """Cut a text into words with the bundled CRF.

    Parameters
    ----------
    text : str
        Of at most 16 million characters.

    Returns
    -------
    list of str
        They join to give the text back, so white space is a word too.

    Examples
    --------
    >>> cut("我爱北京")
    ['我', '爱', '北京']
    """
    return default_segmenter().cut(text)


def tag(text: str) -> list[tuple[str, str]]:
    """Cut a text as `cut` does, and give each word its part of speech with the bundled tagger.

    Parameters
    ----------
    text : str
        Of at most 16 million characters.

    Returns
    -------
    list of (str, str)
        Each word and its tag, such as "n" for a noun. docs/segmentation.md lists the tags.

    Examples
    --------
    >>> tag("我爱北京")
    [('我', 'r'), ('爱', 'v'), ('北京', 'ns')]
    """
    tagger: POSTagger = bundled("tagger")
    return tagger.tag(text)


if TYPE_CHECKING:

    @overload
    def polarity(text: str, n_jobs: int | None = 1) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def polarity(text: Iterable[str], n_jobs: int | None = 1) -> NDArray[np.float64]: ...


def polarity(text: str | Iterable[str], n_jobs: int | None = 1) -> float | NDArray[np.float64]:
    """Score a review, a post or a message from negative to positive, with the bundled model.

    Parameters
    ----------
    text : str or iterable of str
        One text, or many.
    n_jobs : int or None, default=1
        Threads for many texts, or -1 for every core.

    Returns
    -------
    float or ndarray of shape (n_texts,)
        P(positive) + P(neutral) / 2, so a mixed text and one with no opinion are both near 0.5.
        One text gives a float, and needs no NumPy.

    Examples
    --------
    >>> polarity("质量很好，非常满意") > 0.9
    True
    """
    predictor: GatedPredictor = bundled("polarity").predictor_
    if isinstance(text, str) or not (hasattr(text, "__iter__") or hasattr(text, "__len__")):
        return predictor.polarity(text)  # type: ignore[arg-type]  # it names what is no text
    return sides_of(predictor.probabilities(text, n_jobs))[:, 1]


def emotion(text: str) -> tuple[str, float]:
    """Find a text's emotion with the bundled model.

    Parameters
    ----------
    text : str
        One text. For many, use `pykernel.sentiment.default_emotion()`.

    Returns
    -------
    (str, float)
        "anger", "disgust", "fear", "happiness", "like", "sadness", "surprise" or "none"; and its
        probability.

    Examples
    --------
    >>> emotion("终于考上了，太开心了")[0]
    'happiness'
    """
    predictor: GatedPredictor = bundled("emotion").predictor_
    return predictor.predict_one(text)


def get_include() -> str:
    """Find pykernel.h, for extensions that call the kernels. See docs/production.md.

    Returns
    -------
    str
        The folder to add to the compiler's include path.
    """
    return os.path.join(os.path.dirname(__file__), "include")  # noqa: PTH118, PTH120


if not TYPE_CHECKING:

    def __getattr__(name: str) -> ModuleType:
        if name not in (
            "classify",
            "cluster",
            "compat",
            "features",
            "neighbors",
            "sentiment",
            "sequence",
        ):
            raise AttributeError(f"module 'pykernel' has no attribute {name!r}")
        return importlib.import_module(f"pykernel.{name}")
