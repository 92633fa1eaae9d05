"""The loop of the commands that answer every text with one row."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache

from pykernel._spreadsheet import inert
from pykernel.cli import options
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.cli.readers import read_batches
from pykernel.cli.readers.source import Batch
from pykernel.cli.writers import Rows, table_format

Prediction = tuple[object, float]


def answer_texts(
    args: Namespace,
    columns: Sequence[str],
    answer: Callable[[Batch], Rows],
    plain: Callable[[Batch], str],
    extra: str | None = None,
) -> None:
    """Write each batch's `answer` if `--output` names a table, and else its `plain` lines."""
    source = options.source(args)._replace(extra=extra)
    check_destination(args.output, source, getattr(args, "model", None))
    heading, render = table_format(args.output, columns) or ("", None)
    streaming = source.path is None and args.output is None
    with (
        open_output(args.output, streaming=streaming) as file,
        closing(Progress(wanted=not streaming)) as progress,
    ):
        write_text(file, heading)
        for batch in read_batches(source, progress):
            write_text(file, render(answer(batch)) if render else plain(batch))


def label_texts(
    args: Namespace, classify: Callable[[Batch], Iterable[Prediction]], extra: str | None = None
) -> None:
    """Write a label and its probability before each text, or before each document's path."""
    source = options.source(args)
    blanks = 0

    def answer(batch: Batch) -> list[tuple[object, float, str]]:
        nonlocal blanks
        blanks += batch.texts.count("") + sum(map(str.isspace, batch.texts))
        pairs = zip(classify(batch), batch.files or batch.texts, strict=True)
        return [(label, probability, text) for (label, probability), text in pairs]

    columns = "label", "probability", "file" if source.is_folder else "text"
    answer_texts(args, columns, answer, lambda batch: _prediction_lines(answer(batch)), extra)
    if blanks:
        source.warn(f"blank texts ({blanks:,}) got the model's answer for no evidence")


def _prediction_lines(rows: Iterable[tuple[object, float, str]]) -> str:
    label_field = cache(lambda label: _field(str(label)))
    return "".join([f"{label_field(label)}\t{p:.3f}\t{_field(text)}\n" for label, p, text in rows])


def _field(text: str) -> str:
    # Guarded like a CSV cell, since these lines are often redirected into a spreadsheet.
    return inert(text.replace("\t", " ").replace("\n", " ").replace("\r", " "))
