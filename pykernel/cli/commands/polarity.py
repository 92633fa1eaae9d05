"""Label each text positive, neutral or negative, with the bundled model."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from pykernel.cli import options
from pykernel.cli.answering import Scored, label_texts
from pykernel.cli.input.source import Batch
from pykernel.sentiment.pretrained import NEUTRAL, SIDES, default_polarity


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument("--force", action="store_true", help="take a side: never say neutral")
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    predictor = default_polarity().predictor_

    def classify(batch: Batch) -> Iterable[Scored]:
        for negative, positive, neutral in predictor.probability_rows(batch.texts, args.jobs):
            score = 0.5 + (positive - negative) / 2
            if args.force:
                yield SIDES[score > 0.5], max(score, 1 - score), score
            elif neutral > negative and neutral > positive:
                yield NEUTRAL, neutral, score
            elif positive > negative:
                yield "positive", positive, score
            else:
                yield "negative", negative, score

    label_texts(args, classify, own=("label", "probability", "score"))
