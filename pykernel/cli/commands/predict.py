"""Label each text with a trained model."""

from argparse import ArgumentParser, Namespace

from pykernel.cli import options
from pykernel.cli.answering import label_texts
from pykernel.cli.classifiers import Classifier


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    options.add_model(parser)
    options.add_min_probability(parser)
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    classifier = Classifier.load(args.model, args.jobs, args.min_probability)
    label_texts(args, classifier.predict, classifier.title_column)
