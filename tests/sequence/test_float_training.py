"""Large problems train on a lattice of floats."""

import numpy as np
import pytest
import sklearn_crfsuite

from pykernel.compat import sklearn_crfsuite as ours


@pytest.mark.parametrize("n_labels", [5, 12, 70])
def test_floats_reach_crfsuites_optimum(n_labels):
    draw = np.random.default_rng(n_labels)
    tags = np.cumsum(draw.integers(3, size=(520, 10)), axis=1) % n_labels
    tags = (tags + draw.integers(n_labels, size=(520, 1))) % n_labels
    words = 3 * tags + draw.integers(7, size=tags.shape)
    X = [[{"word": str(word)} for word in row] for row in words]
    y = tags.astype(str).tolist()
    found, expected = (
        kind(c2=0.5, max_iterations=200).fit(X, y).training_log_.last_iteration["loss"]
        for kind in (ours.CRF, sklearn_crfsuite.CRF)
    )
    assert found == pytest.approx(expected, rel=1e-4)
