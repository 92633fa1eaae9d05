"""Label each text with a trained model."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from pykernel.cli import options
from pykernel.cli.answering import Prediction, label_texts
from pykernel.cli.classifiers import load_classifier


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    options.add_model(parser)
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    model = load_classifier(args.model, args.jobs)

    def classify(texts: list[str]) -> Iterable[Prediction]:
        probabilities = model.predict_proba(texts)
        labels = model.classes_[probabilities.argmax(axis=1)]
        return zip(labels.tolist(), probabilities.max(axis=1).tolist(), strict=True)

    label_texts(args, classify)
