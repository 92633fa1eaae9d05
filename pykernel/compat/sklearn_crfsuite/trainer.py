"""The trainer that a verbose CRF uses."""

from collections.abc import Mapping

from pykernel.compat.pycrfsuite import Trainer
from pykernel.compat.pycrfsuite._logparser import IterationInfo

_SHOWN = {
    "time": "time={:<5.2f}",
    "loss": "loss={:<8.2f}",
    "active_features": "active={:<5}",
    "avg_precision": "precision={:.3f} ",
    "avg_recall": "recall={:.3f} ",
    "avg_f1": "F1={:.3f} ",
    "item_accuracy_float": "Acc(item/seq)={:.3f}",
    "instance_accuracy_float": "{:.3f} ",
    "feature_norm": "feature_norm={:.2f}",
}


class LinePerIterationTrainer(Trainer):
    """A `Trainer`, with the same parameters, that prints one line for each iteration."""

    def on_iteration(self, log: str, info: IterationInfo) -> None:
        """Print an iteration's main figures on one line.

        Parameters
        ----------
        log : str
            The iteration's full log, which is not shown.
        info : dict
            Its figures.
        """
        figures: Mapping[str, object] = info
        shown = [form.format(figures[name]) for name, form in _SHOWN.items() if name in figures]
        print(f"Iter {info['num']:<3}", *shown)

    def on_optimization_end(self, log: str) -> None:
        """Print each label's scores on the held-out data, if there was any.

        Parameters
        ----------
        log : str
            The log since the last iteration, which is printed after them.
        """
        last = self.logparser.last_iteration if self.logparser else None
        scores = last["scores"] if last else {}
        for label, score in sorted(scores.items()):
            print(
                f"{label:<16}",
                f"precision={score.precision or 0:.3f}",
                f"recall={score.recall or 0:.3f}",
                f"f1={score.f1 or 0:.3f}",
                f"support={score.ref}",
            )
        print(log, end="")
