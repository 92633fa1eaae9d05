"""The trainer that a verbose CRF uses."""

from typing import Any

from pykernel.compat.pycrfsuite import Trainer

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
    def on_iteration(self, log: str, *details: Any) -> None:
        (info,) = details
        figures = (form.format(info[name]) for name, form in _SHOWN.items() if name in info)
        print(f"Iter {info['num']:<3}", *figures)

    def on_optimization_end(self, log: str, *details: Any) -> None:
        for label, score in sorted((self.logparser.last_iteration or {}).get("scores", {}).items()):
            shares = (f"{name}={getattr(score, name) or 0:.3f}" for name in score._fields[3:])
            print(f"{label:<16}", *shares, f"support={score.ref}")
        print(log, end="")
