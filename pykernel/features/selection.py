"""The functions by which a vectorizer may rank terms, and their names."""

from __future__ import annotations

from importlib import import_module

from pykernel._checks import require_choice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import ArrayLike

    # score(X, y) gives a score a column, or a tuple that begins with those, such as (F, p).
    ScoreFunction = Callable[..., ArrayLike | tuple[ArrayLike, ...]]

SCORES = (
    "information_gain",
    "mutual_information",
    "expected_cross_entropy",
    "chi_square",
    "odds_ratio",
)
SKLEARN_SCORES = "chi2", "f_classif", "mutual_info_classif"


def score_function(select: str | ScoreFunction | None) -> ScoreFunction | None:
    if select is None or callable(select):
        return select
    require_choice("select", select, (*SCORES, *SKLEARN_SCORES))
    home = "pykernel.features.scores" if select in SCORES else "sklearn.feature_selection"
    function: ScoreFunction = getattr(import_module(home), select)
    return function


def require_named(select: ScoreFunction) -> None:
    """A model file can keep a function only by its name."""
    name = getattr(select, "__name__", repr(select))
    if name not in (*SCORES, *SKLEARN_SCORES) or score_function(name) is not select:
        raise TypeError(
            f"a model file holds no code, so it cannot keep select={name}: use pickle, "
            "or call set_params(select=None) on the fitted vectorizer, which keeps its terms"
        )
