"""Group texts, and print each group's top words."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import closing

from pykernel._spreadsheet import inert
from pykernel.cli import options, writers
from pykernel.cli.answering import field, write_answered
from pykernel.cli.input import read_batches
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
lazy from pykernel.cluster import TextClusterer

LONGEST_EXAMPLE = 60  # characters


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument(
        "--clusters", type=options.count, metavar="N", help="default: as many as the texts suggest"
    )
    parser.add_argument(
        "--method",
        choices=("auto", "kmeans", "chameleon"),
        default="auto",
        help="default: kmeans for short texts, chameleon for long documents",
    )
    parser.add_argument(
        "--top", type=options.count, default=8, metavar="N", help="words; default: 8"
    )
    parser.add_argument(
        "--examples", type=options.count, default=0, metavar="N", help="show so many typical texts"
    )
    options.add_output(parser, f"each text's group, as {options.TABLE_FORMATS}")
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    source = options.source(args)
    check_destination(args.output, source)
    as_table = writers.is_table(args.output)
    clusterer = TextClusterer(
        args.clusters,
        method=args.method,
        n_keywords=args.top,
        n_examples=args.examples,
        n_jobs=args.jobs,
    )
    with closing(Progress()) as progress:
        batches = list(read_batches(source, progress))
        given = [text for batch in batches for text in batch.texts]
        texts = [text for text in given if text.strip()]
        progress("clustering", 0)
        try:
            groups = clusterer.fit_predict(texts)
        except ValueError as error:
            raise source.error(str(error)) from error
    numbers = iter((groups + 1).tolist())
    if as_table:
        answers = [(next(numbers) if text.strip() else None,) for text in given]
        write_answered(args.output, batches, ["group"], dict(enumerate(answers)))
    elif args.output:
        with open_output(args.output) as file:
            write_text(file, _lines(zip(numbers, texts, strict=True)))
    with open_output(None) as file:
        write_text(file, _summary(clusterer))


def _summary(clusterer: TextClusterer) -> str:
    lines = []
    for group, keywords in enumerate(clusterer.keywords_):
        size = (clusterer.labels_ == group).sum()
        examples = [field(text[:LONGEST_EXAMPLE]) for text in clusterer.examples_[group]]
        lines.append("\t".join([str(group + 1), str(size), inert(" ".join(keywords)), *examples]))
    return "".join(line + "\n" for line in lines)


def _lines(rows: Iterable[tuple[int, str]]) -> str:
    return "".join(f"{group}\t{inert(' '.join(text.split()))}\n" for group, text in rows)
