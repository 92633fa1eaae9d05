"""Train a classifier on labelled texts, and save it."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from pykernel.cli import options
from pykernel.cli.labels import unify_labels
from pykernel.cli.output import check_destination
from pykernel.cli.progress import Progress
from pykernel.cli.readers import read_batches

# The library's list, repeated so that starting any command does not import the classifiers.
METHODS = ("linear", "knn", "gis", "centroid", "bayes")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser, labelled=True)
    options.add_model(parser, "where to save the model")
    parser.add_argument("--method", choices=METHODS, default="linear", help="default: linear")
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    from pykernel.classify import TextClassifier

    source = options.source(args)
    check_destination(args.model, source)
    model = TextClassifier(method=args.method, n_jobs=args.jobs)
    texts: list[str] = []
    labels: list[str] = []
    with closing(Progress()) as progress:
        for batch in read_batches(source, progress):
            texts += batch.texts
            labels += batch.labels
        try:
            model.fit(texts, unify_labels(labels), progress=progress)
        except ValueError as error:
            raise source.error(str(error)) from error
    model.save(args.model)
    print(
        f"Saved {args.model}: {args.method}, {len(texts):,} texts, {len(model.classes_)} classes",
        file=sys.stderr,
    )
