"""The rows whose prediction differs from their label, the surest first."""

import os
from collections.abc import Sequence
from pathlib import Path

from pykernel.cli import writers
from pykernel.cli.answering import Prediction, field, write_answered
from pykernel.cli.input.source import Batch, Source
from pykernel.cli.output import check_destination, open_output, write_text


def check_mistakes_path(path: Path | None, source: Source, *others: Path | None) -> None:
    """Refuse it before any work is done. `others` are the command's other files."""
    if path and any(
        other and os.path.realpath(other) == os.path.realpath(path) for other in others
    ):
        raise ValueError(f"{path}: is named twice; choose another path to write to")
    check_destination(path, source, *(other for other in others if other and other.exists()))
    writers.is_table(path)


def write_mistakes(
    path: Path,
    batches: Sequence[Batch],
    labels: Sequence[str],
    predictions: Sequence[Prediction | None],
) -> int:
    """Returns how many there are. A prediction is None where none was made."""
    wrong = {at: each for at, each in enumerate(predictions) if each and str(each[0]) != labels[at]}
    order = sorted(wrong, key=lambda at: -wrong[at][1])
    if not writers.is_table(path):
        texts = [text for batch in batches for text in batch.files or batch.texts]
        with open_output(path) as file:
            for at in order:
                label, probability = wrong[at]
                fields = labels[at], str(label), f"{probability:.3f}", texts[at]
                write_text(file, "\t".join(map(field, fields)) + "\n")
        return len(order)

    numbers = [number for batch in batches for number in batch.numbers]
    own = ["predicted_label", "probability"]
    answers: dict[int, Sequence[object]] = {at: wrong[at] for at in order}
    if numbers:
        own.append("row")
        answers = {at: (*wrong[at], numbers[at]) for at in order}
    write_answered(path, batches, own, answers)
    return len(order)
