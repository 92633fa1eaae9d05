"""The training parameters of the algorithms that pykernel runs itself."""

from typing import NamedTuple

type Value = bool | int | float | str

UNLIMITED_ITERATIONS = 2**31 - 1  # the largest C int, as in CRFsuite


class Parameter(NamedTuple):
    default: Value
    help: str

    def parse(self, name: str, value: Value) -> Value:
        """`value` as the default's type."""
        if isinstance(self.default, str):
            return str(value)
        try:
            number = float(value)
            if isinstance(self.default, float):
                return number
            whole = int(number)
            return bool(whole) if isinstance(self.default, bool) else whole
        except OverflowError, TypeError, ValueError:
            raise ValueError(f"{name} must be a number, not {value!r}") from None


# The defaults are CRFsuite's.
_FEATURES = {
    "feature.minfreq": Parameter(0.0, "Pairs whose values sum to less than this get no weight."),
    "feature.possible_states": Parameter(False, "Give each feature a weight for every label."),
    "feature.possible_transitions": Parameter(False, "Give unseen transitions a weight too."),
}

PARAMETERS = {
    "lbfgs": {
        **_FEATURES,
        "c1": Parameter(0.0, "The strength of the L1 penalty."),
        "c2": Parameter(1.0, "The strength of the L2 penalty."),
        "max_iterations": Parameter(UNLIMITED_ITERATIONS, "The most iterations to run."),
        "num_memories": Parameter(6, "How many past steps L-BFGS remembers."),
        "epsilon": Parameter(1e-5, "Stop when the gradient is this short, against the weights."),
        "period": Parameter(10, "The iterations over which `delta` is measured."),
        "delta": Parameter(1e-5, "Stop when a period gains less than this share of the loss."),
        "linesearch": Parameter("MoreThuente", "Or Backtracking or StrongBacktracking."),
        "max_linesearch": Parameter(20, "The most steps to try in one line search."),
    },
    "averaged-perceptron": {
        **_FEATURES,
        "max_iterations": Parameter(100, "The most passes over the data."),
        "epsilon": Parameter(0.0, "Stop when the share of wrong tags is below this."),
    },
}

# A value other than the default sends the training to CRFsuite.
NOT_ACCELERATED = "linesearch", "max_linesearch"
