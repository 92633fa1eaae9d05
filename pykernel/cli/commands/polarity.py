"""Label each text positive or negative, with the bundled model."""

from argparse import ArgumentParser, Namespace

import pykernel
from pykernel.cli import options
from pykernel.cli.answering import Prediction, label_texts
from pykernel.cli.readers.source import Batch


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    def classify(batch: Batch) -> list[Prediction]:
        if args.jobs == 1:  # as quick, and spares the time to import NumPy
            scores = [pykernel.polarity(text) for text in batch.texts]
        else:
            scores = pykernel.polarity(batch.texts, n_jobs=args.jobs).tolist()
        return [("positive", p) if p >= 0.5 else ("negative", 1 - p) for p in scores]

    label_texts(args, classify)
