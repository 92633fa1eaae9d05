"""Score a segmenter on sentences with spaces between their words."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import closing

from pykernel.cli import options
from pykernel.cli.output import open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.cli.segmenters import add_segmenter, load_segmenter, read_sentences

TITLES = "precision", "recall", "F1", "unseen words", "unseen recall", "seen recall"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    add_segmenter(parser)
    options.add_report(parser)


def run(args: Namespace) -> None:
    from pykernel.segment import score_segmenter

    source = options.source(args)
    segmenter = load_segmenter(args)
    with closing(Progress()) as progress:
        scores = score_segmenter(segmenter.cut, read_sentences(source, progress), segmenter.knows)

    if options.wants_json(args):
        report = json.dumps(scores._asdict(), indent=2) + "\n"
    else:
        shares = ("-" if share is None else f"{share:.3f}" for share in scores)
        rows = [*zip(TITLES, shares, strict=False), ("words", f"{scores.words:,}")]
        report = "".join(f"{title:<14}{figure:>10}\n" for title, figure in rows)
    with open_output(args.output) as file:
        write_text(file, report)
