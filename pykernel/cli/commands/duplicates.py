"""Group the texts that are copies or near-copies of each other."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from pykernel.cli import options, writers
from pykernel.cli.answering import field, write_answered
from pykernel.cli.input import read_batches
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
lazy from pykernel.neighbors.copies import group_copies


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument(
        "--threshold",
        type=options.share,
        default=0.8,
        metavar="COSINE",
        help="how alike two must be; default: 0.8",
    )
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    source = options.source(args)
    check_destination(args.output, source)
    with closing(Progress()) as progress:
        batches = list(read_batches(source, progress))
        texts = [text for batch in batches for text in batch.texts]
        progress("comparing", 0)
        groups = group_copies(texts, args.threshold, args.jobs)
    if writers.is_table(args.output) and batches:
        answers: dict[int, tuple[int | None, bool]] = dict.fromkeys(
            range(len(texts)), (None, False)
        )
        for number, group in enumerate(groups, 1):
            answers |= {place: (number, place != group[0]) for place in group}
        write_answered(args.output, batches, ["group", "is_copy"], answers)
        return
    shown = [name for batch in batches for name in batch.files or batch.texts]
    lines = (
        f"{number}\t{field(shown[place])}\n"
        for number, group in enumerate(groups, 1)
        for place in group
    )
    with open_output(args.output) as file:
        write_text(file, "".join(lines))
