"""The loop of the commands that answer every text with one row."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from pykernel._spreadsheet import inert
from pykernel.cli import options, writers
from pykernel.cli.input import read_batches
from pykernel.cli.input.source import Batch, Columns, Source
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.cli.writer_base import Rows
from pykernel.tables.cells import ABSENT

Prediction = tuple[object, float]
Scored = tuple[object, float, float]  # with the text's polarity too
Answer = Callable[[Batch], Iterable[Sequence[object]]]  # a command's own cells, for each text


def answer_texts(
    args: Namespace,
    source: Source,
    own: Sequence[str],
    answer: Answer,
    plain: Callable[[Batch], str],
) -> None:
    """Add each batch's `answer` to its rows if `--output` is a table; else write `plain` lines."""
    check_destination(args.output, source, getattr(args, "model", None))
    if writers.is_table(args.output):
        try:
            _answer_in_a_table(args.output, source, own, answer, None)
        except writers.ColumnsChanged:
            if source.file.path is None or not source.file.path.is_file():
                raise
            for batch in read_batches(source):  # the last has every key
                columns = batch.columns
            _answer_in_a_table(args.output, source, own, answer, columns)
        return

    streaming = source.file.path is None and args.output is None
    with (
        open_output(args.output, streaming=streaming) as file,
        closing(Progress(wanted=not streaming)) as progress,
    ):
        for batch in read_batches(source, progress):
            write_text(file, plain(batch))


def _answer_in_a_table(
    path: Path, source: Source, own: Sequence[str], answer: Answer, columns: Columns | None
) -> None:
    with writers.open_table(path) as write, closing(Progress()) as progress:
        batch = None
        for batch in read_batches(source, progress):
            given = columns or batch.columns
            write(writers.with_own(given, own), _joined(given, batch.rows(), answer(batch)))
        if batch is None:
            write(writers.with_own(Batch([]).columns, own), [])


def write_answered(
    path: Path,
    batches: Sequence[Batch],
    own: Sequence[str],
    answers: Mapping[int, Sequence[object]],
) -> None:
    """A table of some of the input's rows, which `answers` names by their places, in its order."""
    columns = batches[-1].columns  # the last has every key of JSON
    rows = [row for batch in batches for row in batch.rows()]
    chosen = [rows[place] for place in answers]
    with writers.open_table(path) as write:
        write(writers.with_own(columns, own), _joined(columns, chosen, answers.values()))


def _joined(columns: Columns, rows: Rows, answers: Iterable[Sequence[object]]) -> Rows:
    """Each row, as wide as `columns`, and then its answer."""
    width = len(columns.names)
    if min(map(len, rows), default=width) < width:
        rows = [[*row, *[ABSENT] * (width - len(row))] for row in rows]
    return [(*row, *answer) for row, answer in zip(rows, answers, strict=True)]


def label_texts(
    args: Namespace,
    classify: Callable[[Batch], Iterable[Prediction | Scored]],
    extra: str | None = None,
    *,
    own: Sequence[str] = ("label", "probability"),
) -> None:
    """Give each text a label and its probability. A table gets all the columns `own`."""
    source = options.source(args)._replace(extra=extra)
    blanks = 0

    def predict(batch: Batch) -> list[Prediction | Scored | None]:
        nonlocal blanks
        found: list[Prediction | Scored | None] = list(classify(batch))
        if not all(map(str.strip, batch.texts)):
            for at, (text, title) in enumerate(
                zip(batch.texts, batch.extras or batch.texts, strict=True)
            ):
                if not (text.strip() or title.strip()):
                    found[at] = None
                    blanks += 1
        return found

    def answer(batch: Batch) -> Iterable[Sequence[object]]:
        blank = (None,) * len(own)
        return [each or blank for each in predict(batch)]

    def plain(batch: Batch) -> str:
        label_field = cache(lambda label: field(str(label)))
        lines = [
            f"{label_field(each[0])}\t{each[1]:.3f}\t{text}\n" if each else f"\t\t{text}\n"
            for each, text in zip(predict(batch), fields(batch.files or batch.texts), strict=True)
        ]
        return "".join(lines)

    answer_texts(args, source, own, answer, plain)
    if blanks:
        source.warn(f"blank texts ({blanks:,}) got no answer")


def fields(texts: Sequence[str]) -> list[str]:
    """Each on one line, and guarded like a CSV cell: these lines often go into a spreadsheet."""
    whole = "".join(texts)
    for separator in "\t\n\r":
        if separator in whole:
            texts = [text.replace(separator, " ") for text in texts]
    return [text if text[:1].isalnum() else inert(text) for text in texts]


def field(text: str) -> str:
    return fields([text])[0]
