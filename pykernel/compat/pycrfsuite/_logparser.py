"""Reads the figures out of a training log, pykernel's or CRFsuite's."""

import re
from fractions import Fraction
from typing import Any, NamedTuple

_FIGURES = {
    "Loss": ("loss", float),
    "Feature norm": ("feature_norm", float),
    "Error norm": ("error_norm", float),
    "Active features": ("active_features", int),
    "Line search trials": ("linesearch_trials", int),
    "Line search step": ("linesearch_step", float),
    "Seconds required for this iteration": ("time", float),
}
_begins_iteration = re.compile(r"\*+ (?:Iteration|Epoch) #(\d+) ").match
_scores_label = re.compile(r"    (.+): \((\d+), (\d+), (\d+)\) \((.+), (.+), (.+)\)").match


class LabelScore(NamedTuple):
    match: int
    model: int
    ref: int
    precision: float | None
    recall: float | None
    f1: float | None


class TrainLogParser:
    def __init__(self) -> None:
        self.log: list[str] = []
        self.events: list[tuple[str, int, int]] = []  # each with its part of the log
        self.iterations: list[dict[str, Any]] = []
        self.last_iteration: dict[str, Any] | None = None
        self.featgen_percent = -2
        self.featgen_num_features: int | None = None
        self.featgen_seconds: float | None = None
        self.training_seconds: float | None = None
        self.storing_seconds: float | None = None
        self._stage = "opening"

    def feed(self, line: str) -> str | None:
        """Take one message, and name the event that it completes, if any."""
        self.log.append(line)
        event = self._read(line) or (None if self.events else "start")
        if event:
            # These two are known to be over only when the next part begins.
            end = len(self.log) - (event in ("prepared", "optimization_end"))
            self.events.append((event, self.events[-1][2] if self.events else 0, end))
        return event

    @property
    def last_log(self) -> str:
        _, start, end = self.events[-1]
        return "".join(self.log[start:end])

    def _read(self, line: str) -> str | None:
        if heading := _begins_iteration(line):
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
                self.featgen_percent += 2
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


def _read_figure(iteration: dict[str, Any], line: str, name: str, value: str) -> None:
    if name in _FIGURES:
        key, kind = _FIGURES[name]
        iteration[key] = kind(value)
    elif name.startswith("Macro-average"):
        averages = map(float, value.strip("()").split(","))
        iteration.update(zip(("avg_precision", "avg_recall", "avg_f1"), averages, strict=True))
    elif name in ("Item accuracy", "Instance accuracy"):
        right, _, total, *_ = value.split()
        key, share = name.lower().replace(" ", "_"), Fraction(int(right), int(total) or 1)
        iteration.update({key: share, f"{key}_float": float(share)})
    elif scores := _scores_label(line):
        label, *figures = scores.groups()
        shares = [None if "*" in figure else float(figure) for figure in figures[3:]]
        iteration["scores"][label] = LabelScore._make([*map(int, figures[:3]), *shares])
