"""hmmlearn's models of points and of counts: 50,000 steps of 6 dimensions, in 5 states."""

import numpy as np
import pytest
from hmmlearn import hmm as theirs

from pykernel.compat.hmmlearn import hmm as ours

DRAW = np.random.default_rng(0)
STATES = np.repeat(DRAW.integers(5, size=5000), 10)
POINTS = DRAW.normal(size=(len(STATES), 6)) + 2 * DRAW.normal(size=(5, 6))[STATES]
COUNTS = DRAW.poisson(DRAW.uniform(1, 9, (5, 6))[STATES])
MANY = [100] * 500
CASES = {
    "`GaussianHMM`, diagonal, one sequence": ("GaussianHMM", {}, POINTS, None),
    "`GaussianHMM`, full, one sequence": ("GaussianHMM", {"covariance_type": "full"}, POINTS, None),
    "`GaussianHMM`, diagonal": ("GaussianHMM", {}, POINTS, MANY),
    "`GaussianHMM`, full": ("GaussianHMM", {"covariance_type": "full"}, POINTS, MANY),
    "`GMMHMM`": ("GMMHMM", {"n_mix": 2, "n_iter": 3}, POINTS, MANY),
    "`PoissonHMM`": ("PoissonHMM", {"n_iter": 3}, COUNTS, MANY),
    "`MultinomialHMM`": ("MultinomialHMM", {"n_iter": 3}, COUNTS, MANY),
}


@pytest.mark.parametrize("tool", ["pykernel", "hmmlearn", "hmmlearn, scaling"])
@pytest.mark.parametrize("call", ["fit", "decode"])
@pytest.mark.parametrize("case", CASES)
def test_models(measure, case, call, tool):
    name, options, X, lengths = CASES[case]
    kind = getattr(ours if tool == "pykernel" else theirs, name)
    way = "scaling" if "scaling" in tool else "log"
    model = kind(5, random_state=0, tol=-np.inf, implementation=way, **options)
    if call == "decode":
        model.set_params(n_iter=1).fit(X[:5000])
        model.n_trials = X.sum(axis=1)  # only MultinomialHMM reads it
    measure(
        "emissions",
        f"{case}: `{call}`",
        tool,
        lambda: getattr(model, call)(X, lengths),
        rounds=1 if call == "fit" else 3,
    )
