"""Score a trained model on labelled texts."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from pykernel.cli import options
from pykernel.cli.classifiers import Classifier
from pykernel.cli.labels import unify_labels
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.cli.readers import read_batches
from pykernel.cli.readers.source import listing


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser, labelled=True)
    options.add_model(parser)
    options.add_report(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    from pykernel.cli import scores

    source = options.source(args)
    check_destination(args.output, source, args.model)
    classifier = Classifier(args.model, args.jobs)
    source = source._replace(
        extra="secondary" if classifier.is_emotional else classifier.title_column
    )
    expected: list[str] = []
    predicted: list[str] = []
    forced: list[str] = []
    credits: list[float] = []
    with closing(Progress()) as progress:
        for batch in read_batches(source, progress):
            expected += classifier.respell(batch.labels)
            predicted += (str(label) for label, _ in classifier.predict(batch))
            forced += classifier.forced_sides(batch) or ()
            credits += classifier.emotion_credits(batch)

    classes = classifier.labels()
    expected = unify_labels(expected, classes)
    if unknown := sorted(set(expected).difference(classes)):
        cause = f"the model has no class {listing(unknown)}; it knows {listing(classes)}"
        if set(expected).isdisjoint(classes):
            raise source.error(cause)
        source.warn(cause)

    if forced and "neutral" not in expected:  # as the model's own `score` does
        predicted = forced
    report = scores.score(expected, predicted)
    if credits:
        report["emotion_score"] = sum(credits) / len(credits)
    render = scores.as_json if options.wants_json(args) else scores.as_table
    with open_output(args.output) as file:
        write_text(file, render(report))
