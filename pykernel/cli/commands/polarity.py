"""Label each text positive or negative, with the bundled model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pykernel._model import bundled_path
from pykernel.cli import options
from pykernel.cli.answering import label_texts
from pykernel.cli.classifiers import Classifier


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    classifier = Classifier(Path(bundled_path("polarity")), args.jobs, mmap=True)
    label_texts(args, classifier.predict)
