"""Label each text positive or negative, with the bundled model."""

from argparse import ArgumentParser, Namespace

from pykernel._model import bundled_path, load
from pykernel.cli import options
from pykernel.cli.answering import label_texts
from pykernel.cli.classifiers import Classifier


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    classifier = Classifier(load(bundled_path("polarity"), mmap=True), args.jobs)
    label_texts(args, classifier.predict, scored=True)
