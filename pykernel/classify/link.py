"""The link function, which turns a scorer's scores into probabilities."""

from __future__ import annotations

from array import array

from pykernel import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pykernel._container import State
    from pykernel._types import Doubles, Label
    from pykernel.classify.scorer import LinearScorer


class SoftplusLink:
    """A class's probability is in proportion to softplus(x + offset + top_weight · the best x).

    Calibration explains the two numbers. A text with no known term gets the `prior`.
    """

    def __init__(
        self, offset: float, top_weight: float, prior: Doubles | memoryview[float]
    ) -> None:
        self.offset = offset
        self.top_weight = top_weight
        self.prior = prior

    def compile(
        self, scorer: LinearScorer, labels: tuple[Label, ...]
    ) -> _core.LinearClassifier[Label]:
        """The scorer and this link, in one compiled call."""
        return _core.LinearClassifier(
            scorer.core, labels, self.prior, offset=self.offset, top_weight=self.top_weight
        )

    def to_state(self) -> State:
        shift = memoryview(array("d", [self.offset, self.top_weight]))
        return {"shift": shift, "prior": self.prior}

    @classmethod
    def from_state(cls, state: State) -> SoftplusLink:
        if memoryview(state["shift"]).format != "d":
            raise ValueError("'shift' must hold float64")
        offset, top_weight = state["shift"]
        return cls(offset, top_weight, state["prior"])
