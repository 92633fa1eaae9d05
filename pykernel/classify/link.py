"""The link function, which turns a scorer's scores into probabilities."""

from __future__ import annotations

from array import array

from pykernel import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from pykernel._container import State
    from pykernel._types import Doubles, Label
    from pykernel.classify.scorer import LinearScorer


class SoftplusLink:
    """A class's probability is in proportion to softplus(x + offset + top_weight · the best x).

    Calibration explains the two numbers. A text with no known term gets the `prior`. Either is then
    multiplied by the `class_weights`, unless they are empty.
    """

    def __init__(
        self,
        offset: float,
        top_weight: float,
        prior: Doubles | memoryview[float],
        class_weights: Sequence[float] = (),
    ) -> None:
        self.offset = offset
        self.top_weight = top_weight
        self.prior = prior
        self.class_weights = list(class_weights)

    def compile(
        self, scorer: LinearScorer, labels: tuple[Label, ...]
    ) -> _core.LinearClassifier[Label]:
        """The scorer and this link, in one compiled call."""
        weights = array("d", self.class_weights)
        return _core.LinearClassifier(
            scorer.core, labels, self.prior, weights, offset=self.offset, top_weight=self.top_weight
        )

    def to_state(self) -> State:
        shift = memoryview(array("d", [self.offset, self.top_weight]))
        return {"shift": shift, "prior": self.prior, "class_weights": self.class_weights}

    @classmethod
    def from_state(cls, state: State) -> SoftplusLink:
        if memoryview(state["shift"]).format != "d":
            raise ValueError("'shift' must hold float64")
        offset, top_weight = state["shift"]
        return cls(offset, top_weight, state["prior"], state.get("class_weights", ()))
