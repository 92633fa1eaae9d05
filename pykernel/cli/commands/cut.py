"""Cut each text into words."""

from argparse import ArgumentParser, Namespace
from itertools import filterfalse

from pykernel import _core
from pykernel.cli import options
from pykernel.cli.answering import answer_texts
from pykernel.cli.input.source import Batch
from pykernel.cli.segmenters import add_segmenter, load_segmenter
from pykernel.cli.writer_base import Rows
from pykernel.cli.writers import holds_lists


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    add_segmenter(parser)
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    segmenter = load_segmenter(args)

    def as_rows(batch: Batch) -> Rows:
        if not holds_lists(args.output):
            return list(zip(as_lines(batch).split("\n")[:-1]))
        cuts = segmenter.cut_batch(batch.texts, n_jobs=args.jobs)
        return list(zip(map(_without_whitespace, batch.texts, cuts)))

    def as_lines(batch: Batch) -> str:
        return _core.cut_to_lines(segmenter, batch.texts, args.jobs)

    source = options.source(args)._replace(keeps_tabs=True)
    answer_texts(args, source, ("words",), as_rows, as_lines)


def _without_whitespace(text: str, words: list[str]) -> list[str]:
    # Most Chinese texts have none, and one look at the text is cheaper than one at each word.
    if text.split(maxsplit=1) == [text]:
        return words
    return list(filterfalse(str.isspace, words))
