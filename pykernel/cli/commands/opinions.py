"""Count what the texts praise and what they blame."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from pykernel.cli import options, writers
from pykernel.cli.answering import field
from pykernel.cli.aspects import add_aspects, read_aspects
from pykernel.cli.input import read_batches
from pykernel.cli.input.source import Columns
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
lazy from pykernel.sentiment import count_opinions

COLUMNS = ("aspect", "positive", "negative", "words", "praise", "blame")
SHOWN = 20  # aspects, on the screen
MOST_WORDS = 5


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    add_aspects(parser)
    parser.add_argument(
        "--top",
        type=options.count,
        metavar="N",
        help=f"aspects; default: {SHOWN}, or all with --output",
    )
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    source = options.source(args)
    check_destination(args.output, source, args.aspects)
    aspects = read_aspects(args.aspects)
    with closing(Progress()) as progress:
        texts = [text for batch in read_batches(source, progress) for text in batch.texts]
        progress("finding opinions", 0)
        counts = count_opinions(texts, aspects, n_jobs=args.jobs)
    rows = [
        (
            each.name,
            len(each.positive),
            len(each.negative),
            " ".join(each.words[:MOST_WORDS]),
            " / ".join(each.praise),
            " / ".join(each.blame),
        )
        for each in counts[: args.top or (None if args.output else SHOWN)]
    ]
    if writers.is_table(args.output):
        with writers.open_table(args.output) as write:
            write(Columns(COLUMNS, are_texts=False), rows)
        return
    lines = ("\t".join(field(str(cell)) for cell in row) + "\n" for row in [COLUMNS, *rows])
    with open_output(args.output) as file:
        write_text(file, "".join(lines))
