"""Cut each text into words."""

from argparse import ArgumentParser, Namespace
from itertools import filterfalse

from pykernel.cli import options
from pykernel.cli.answering import answer_texts
from pykernel.cli.readers.source import Batch
from pykernel.cli.segmenters import add_segmenter, load_segmenter
from pykernel.cli.writers import Rows


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    add_segmenter(parser)
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    segmenter = load_segmenter(args)

    def as_rows(batch: Batch) -> Rows:
        cuts = segmenter.cut_batch(batch.texts, n_jobs=args.jobs)
        return zip(map(_without_whitespace, batch.texts, cuts))

    answer_texts(
        args, ("words",), as_rows, lambda batch: segmenter._cut_to_lines(batch.texts, args.jobs)
    )


def _without_whitespace(text: str, words: list[str]) -> list[str]:
    # Most Chinese texts have none, and one look at the text is cheaper than one at each word.
    if text.split(maxsplit=1) == [text]:
        return words
    return list(filterfalse(str.isspace, words))
