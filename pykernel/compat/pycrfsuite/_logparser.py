"""Reads the figures out of a training log, pykernel's or CRFsuite's."""

import re
from fractions import Fraction
from typing import NamedTuple, Required, TypedDict

_PERCENT_PER_MARK = 2  # of CRFsuite's progress bar
_begins_iteration = re.compile(r"\*+ (?:Iteration|Epoch) #(\d+) ").match
_scores_label = re.compile(r"    (.+): \((\d+), (\d+), (\d+)\) \((.+), (.+), (.+)\)").match


class LabelScore(NamedTuple):
    """One label on held-out data: how often it was right, given and true, and the ratios."""

    match: int
    model: int
    ref: int
    precision: float | None
    recall: float | None
    f1: float | None


class IterationInfo(TypedDict, total=False):
    """An iteration's figures, by python-crfsuite's names. Each algorithm logs only some."""

    num: Required[int]
    scores: Required[dict[str, LabelScore]]
    loss: float
    feature_norm: float
    error_norm: float
    active_features: int
    linesearch_trials: int
    linesearch_step: float
    time: float
    # These, and the entries of `scores`, are measured on held-out data.
    avg_precision: float
    avg_recall: float
    avg_f1: float
    item_accuracy: Fraction
    item_accuracy_float: float
    instance_accuracy: Fraction
    instance_accuracy_float: float


class TrainLogParser:
    """Collects a training log, and the figures in it.

    Attributes
    ----------
    log : list of str
        Every message so far.
    iterations : list of dict
        Each iteration's figures, such as its "loss". `last_iteration` is the latest, or None.
    featgen_num_features : int or None
        The number of weights to learn.
    featgen_seconds, training_seconds, storing_seconds : float or None
        The time of each stage, once it is over.
    """

    def __init__(self) -> None:
        self.log: list[str] = []
        self.events: list[tuple[str, int, int]] = []  # each with its part of the log
        self.iterations: list[IterationInfo] = []
        self.last_iteration: IterationInfo | None = None
        self.featgen_percent = -_PERCENT_PER_MARK  # the first mark stands for 0
        self.featgen_num_features: int | None = None
        self.featgen_seconds: float | None = None
        self.training_seconds: float | None = None
        self.storing_seconds: float | None = None
        self._stage = "opening"

    def feed(self, line: str) -> str | None:
        """Take one message.

        Parameters
        ----------
        line : str
            A line of the log with its newline, or one mark of a progress bar.

        Returns
        -------
        str or None
            The event that it completes, such as "iteration", if any.
        """
        self.log.append(line)
        event = self._read(line)
        if not event and not self.events:
            event = "start"
        if event:
            start = self.events[-1][2] if self.events else 0
            end = len(self.log)
            if event in ("prepared", "optimization_end"):
                end -= 1  # these two are known to be over only when the next part begins
            self.events.append((event, start, end))
        return event

    @property
    def last_log(self) -> str:
        """The part of the log that belongs to the latest event."""
        _, start, end = self.events[-1]
        return "".join(self.log[start:end])

    def _read(self, line: str) -> str | None:
        heading = _begins_iteration(line)
        if heading:
            self.last_iteration = {"num": int(heading[1]), "scores": {}}
            self.iterations.append(self.last_iteration)
            return self._enter("iteration", "prepared" if self._stage == "preparing" else None)

        name, _, value = line.rstrip().partition(": ")
        match self._stage, name:
            case "opening", "Feature generation":
                self._stage = "features"
            case "features", "Number of features":
                self.featgen_num_features = int(value)
            case "features", "Seconds required":
                self.featgen_seconds = float(value)
                return self._enter("preparing", "featgen_end")
            case "features", _ if line == "." or line.isdigit():
                self.featgen_percent += _PERCENT_PER_MARK
                return "featgen_progress"
            case "preparing", _ if "terminated with error" in line:
                return self._enter("between", "prepare_error")
            case "iteration", "":
                return self._enter("between", "iteration")
            case "iteration", _:
                _read_figure(self.iterations[-1], line, name, value)
            case _, "Total seconds required for training":
                self.training_seconds = float(value)
            case _, "Storing the model":
                return self._enter("storing", "optimization_end")
            case "storing", "Seconds required":
                self.storing_seconds = float(value)
            case "storing", "":
                return "end"
        return None

    def _enter(self, stage: str, event: str | None) -> str | None:
        self._stage = stage
        return event


def _read_figure(iteration: IterationInfo, line: str, name: str, value: str) -> None:
    match name:
        case "Loss":
            iteration["loss"] = float(value)
        case "Feature norm":
            iteration["feature_norm"] = float(value)
        case "Error norm":
            iteration["error_norm"] = float(value)
        case "Active features":
            iteration["active_features"] = int(value)
        case "Line search trials":
            iteration["linesearch_trials"] = int(value)
        case "Line search step":
            iteration["linesearch_step"] = float(value)
        case "Seconds required for this iteration":
            iteration["time"] = float(value)
        case "Item accuracy":
            iteration["item_accuracy"] = _accuracy(value)
            iteration["item_accuracy_float"] = float(iteration["item_accuracy"])
        case "Instance accuracy":
            iteration["instance_accuracy"] = _accuracy(value)
            iteration["instance_accuracy_float"] = float(iteration["instance_accuracy"])
        case _ if name.startswith("Macro-average"):
            precision, recall, f1 = value.strip("()").split(",")
            iteration["avg_precision"] = float(precision)
            iteration["avg_recall"] = float(recall)
            iteration["avg_f1"] = float(f1)
        case _:
            _read_label_score(iteration["scores"], line)


def _accuracy(value: str) -> Fraction:
    """From "3 / 4 (0.7500)"."""
    right, _, total, *_ = value.split()
    return Fraction(int(right), int(total) or 1)


def _read_label_score(scores: dict[str, LabelScore], line: str) -> None:
    """From "    B: (3, 4, 6) (0.7500, 0.5000, 0.6000)". Any other line is passed over."""
    found = _scores_label(line)
    if found:
        label, match, model, ref, precision, recall, f1 = found.groups()
        scores[label] = LabelScore(
            int(match), int(model), int(ref), _ratio(precision), _ratio(recall), _ratio(f1)
        )


def _ratio(figure: str) -> float | None:
    """CRFsuite writes stars where there is none."""
    return None if "*" in figure else float(figure)
