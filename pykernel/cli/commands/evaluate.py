"""Score a trained model on labelled texts."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from pykernel.cli import options
from pykernel.cli.answering import Prediction
from pykernel.cli.classifiers import Classifier
from pykernel.cli.input import read_batches
from pykernel.cli.input.source import Batch
from pykernel.cli.labels import unify_labels
from pykernel.cli.mistakes import check_mistakes_path, write_mistakes
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.tables.file import listing

SECONDARY_CREDIT = 0.5  # for naming a text's second emotion


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser, labelled=True)
    options.add_model(parser)
    options.add_report(parser)
    parser.add_argument(
        "--errors", type=Path, metavar="PATH", help="write the mistakes here, the surest first"
    )
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    from pykernel.cli import scores

    source = options.source(args)
    check_destination(args.output, source, args.model)
    check_mistakes_path(args.errors, source, args.model, args.output)
    classifier = Classifier.load(args.model, args.jobs)
    finds_emotions = classifier.model.finds_emotions
    source = source._replace(extra="secondary" if finds_emotions else classifier.title_column)
    with closing(Progress()) as progress:
        batches = list(read_batches(source, progress))

    classes = classifier.labels()
    given = [label for batch in batches for label in classifier.respell(batch.labels)]
    expected = unify_labels(given, classes)
    if unknown := sorted(set(expected).difference(classes)):
        cause = f"the model has no class {listing(unknown)}; it knows {listing(classes)}"
        if set(expected).isdisjoint(classes):
            raise source.error(cause)
        source.warn(cause)

    predictions: list[Prediction] = []
    has_neutral = "neutral" in expected
    for batch in batches:
        predictions += classifier.predict(batch, allow_neutral=has_neutral)
    report = scores.score(expected, [str(label) for label, _ in predictions])
    if finds_emotions and (credits := _emotion_credits(classifier, batches)):
        report["emotion_score"] = sum(credits) / len(credits)

    if options.wants_json(args):
        text = scores.as_json(report)
    else:
        pairs = zip(expected, (str(label) for label, _ in predictions), strict=True)
        text = scores.as_table(report) + "\n" + scores.confusions(list(pairs))
    with open_output(args.output) as file:
        if args.errors:
            write_mistakes(args.errors, batches, expected, predictions)
        write_text(file, text)


def _emotion_credits(classifier: Classifier, batches: list[Batch]) -> list[float]:
    """For each text that has an emotion, the credit that the model's strongest emotion earns."""
    credits = []
    for batch in batches:
        strongest = classifier.model.predict_proba(batch.texts).argmax(axis=1)
        answers = classifier.model.classes_[strongest].tolist()
        firsts = classifier.respell(batch.labels)
        seconds = classifier.respell(batch.extras or [""] * len(firsts))
        for answer, first, second in zip(answers, firsts, seconds, strict=True):
            if first != "none":
                credits.append(1 if answer == first else SECONDARY_CREDIT * (answer == second))
    return credits
