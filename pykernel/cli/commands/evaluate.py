"""Score a trained model on labelled texts."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from pykernel.cli import options, scores
from pykernel.cli.answering import Prediction
from pykernel.cli.classifiers import Classifier
from pykernel.cli.input import read_batches
from pykernel.cli.input.source import Batch, Source
from pykernel.cli.labels import SEPARATOR, split_labels, unify_labels
from pykernel.cli.mistakes import check_mistakes_path, write_mistakes
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.tables.file import listing

SECONDARY_CREDIT = 0.5  # for naming a text's second emotion


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser, labelled=True)
    options.add_model(parser)
    options.add_label_separator(parser)
    options.add_min_probability(parser)
    options.add_report(parser)
    parser.add_argument(
        "--errors", type=Path, metavar="PATH", help="write the mistakes here, the surest first"
    )
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    source = options.source(args)
    check_destination(args.output, source, args.model)
    check_mistakes_path(args.errors, source, args.model, args.output)
    classifier = Classifier.load(args.model, args.jobs, args.min_probability)
    finds_emotions = classifier.model.finds_emotions
    source = source._replace(extra="secondary" if finds_emotions else classifier.title_column)
    with closing(Progress()) as progress:
        batches = list(read_batches(source, progress))

    given = [label for batch in batches for label in classifier.respell(batch.labels)]
    expected = _expected(source, given, args.label_separator, classifier)
    predictions: list[Prediction] = []
    has_neutral = ["neutral"] in expected
    for batch in batches:
        predictions += classifier.predict(batch, allow_neutral=has_neutral)
    answers = [str(label) for label, _ in predictions]
    cells = [SEPARATOR.join(labels) for labels in expected]

    confusions = ""
    mistakes: list[Prediction | None]
    if classifier.model.gives_several:
        found = [answer.split(SEPARATOR) if answer else [] for answer in answers]
        report = scores.score_several(expected, found)
        rows = zip(predictions, found, expected, strict=True)
        mistakes = [None if set(ours) == set(theirs) else each for each, ours, theirs in rows]
    else:
        pairs = [pair for pair in zip(cells, answers, strict=True) if pair[1]]
        if not pairs:
            raise source.error(f"no text's label is as likely as {args.min_probability}")
        report = scores.score([cell for cell, _ in pairs], [answer for _, answer in pairs])
        confusions = "\n" + scores.confusions(pairs)
        mistakes = [each if each[0] != "" else None for each in predictions]
        if args.min_probability:
            report["answered"] = len(pairs) / len(answers)
    if finds_emotions and (credits := _emotion_credits(classifier, batches)):
        report["emotion_score"] = sum(credits) / len(credits)

    text = (
        scores.as_json(report) if options.wants_json(args) else scores.as_table(report) + confusions
    )
    with open_output(args.output) as file:
        if args.errors:
            write_mistakes(args.errors, batches, cells, mistakes)
        write_text(file, text)


def _expected(
    source: Source, cells: list[str], separator: str | None, classifier: Classifier
) -> list[list[str]]:
    """Each text's true labels, as the model spells them."""
    classes = classifier.labels()
    try:
        expected = split_labels(cells, separator, classes)
    except ValueError as error:
        raise source.error(str(error)) from None
    expected = expected or [[label] for label in unify_labels(cells, classes)]
    if not classifier.model.gives_several and any(len(labels) != 1 for labels in expected):
        raise source.error("its texts have several labels, but the model gives one")
    found = {label for labels in expected for label in labels}
    if unknown := sorted(found.difference(classes)):
        cause = f"the model has no class {listing(unknown)}; it knows {listing(classes)}"
        if found.isdisjoint(classes):
            raise source.error(cause)
        source.warn(cause)
    return expected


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
