"""List the words in raw text that the segmenter does not know."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING

from pykernel.cli import options
from pykernel.cli.input.source import Columns
from pykernel.cli.output import open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.cli.segmenters import add_segmenter, load_segmenter, read_texts
from pykernel.cli.writers import is_table, open_table

if TYPE_CHECKING:
    from pykernel.segment.discovery import NewWord


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    add_segmenter(parser)
    parser.add_argument(
        "--min-count", type=options.count, default=1, metavar="N", help="default: 1"
    )
    parser.add_argument("--top", type=options.count, metavar="N", help="default: all")
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    from pykernel.segment import discover_words

    source = options.source(args)
    as_table = is_table(args.output)
    segmenter = load_segmenter(args)
    with closing(Progress()) as progress:
        texts = read_texts(source, progress)
        words = discover_words(texts, segmenter, min_count=args.min_count, n_jobs=args.jobs)
    if as_table:
        with open_table(args.output) as write:
            write(Columns(("word", "count", "probability")), words[: args.top])
    else:
        with open_output(args.output) as file:
            write_text(file, _lines(words[: args.top]))


def _lines(rows: Iterable[NewWord]) -> str:
    return "".join(f"{word}\t{count}\t{probability:.3f}\n" for word, count, probability in rows)
