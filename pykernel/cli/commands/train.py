"""Train a classifier, and save it."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from copy import copy
from pathlib import Path

from pykernel.classify.base import BaseTextClassifier
from pykernel.cli import options
from pykernel.cli.classifiers import Classifier
from pykernel.cli.input import read_batches
from pykernel.cli.input.source import Batch, Source
from pykernel.cli.labels import unify_labels
from pykernel.cli.lexicons import add_lexicon, load_lexicon
from pykernel.cli.mistakes import check_mistakes_path, write_mistakes
from pykernel.cli.output import check_destination
from pykernel.cli.progress import Progress
from pykernel.tables.file import listing

# The library's list, repeated so that starting any command does not import the classifiers.
METHODS = ("linear", "knn", "gis", "centroid", "bayes")
SENTIMENT = {
    "lexicon": "LexiconPolarity",
    "hierarchical": "HierarchicalPolarity",
    "subjectivity": "SubjectivityClassifier",
    "bayes-emotion": "BayesEmotion",
    "mi-emotion": "MIEmotion",
}
UNLABELLED = "lexicon", "mi-emotion"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser, labelled=True)
    options.add_model(parser, "where to save the model")
    parser.add_argument(
        "--method", choices=(*METHODS, *SENTIMENT), default="linear", help="default: linear"
    )
    add_lexicon(parser)
    parser.add_argument(
        "--paper", action="store_true", help="a sentiment method as its paper has it"
    )
    parser.add_argument(
        "--fine", action="store_true", help="21 categories of emotion, not 7 classes"
    )
    parser.add_argument(
        "--keep-texts",
        action="store_true",
        help="knn, gis: save each text's opening, to explain with",
    )
    parser.add_argument(
        "--suspects",
        type=Path,
        metavar="PATH",
        help="write the rows whose held-out prediction contradicts their label, the surest first",
    )
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    labelled = args.method not in UNLABELLED
    source = options.source(args)._replace(labelled=labelled)
    if args.suspects and not labelled:
        raise ValueError("--suspects is for the methods that learn from labels")
    check_destination(args.model, source, *args.lexicon)
    check_mistakes_path(args.suspects, source, args.model, *args.lexicon)
    blank = _model(args)
    source = source._replace(extra="title" if blank.reads_titles else None)

    with closing(Progress()) as progress:

        def fit(examples: Batch) -> BaseTextClassifier:
            given: dict[str, object] = {"progress": progress} if args.method in METHODS else {}
            if examples.extras:
                given["titles"] = examples.extras
            try:
                return copy(blank).fit(examples.texts, examples.labels or None, **given)
            except ValueError as error:
                raise source.error(str(error)) from error

        # Only the suspects need the rows' other cells.
        batches = [
            batch if args.suspects else batch._replace(cells=None)
            for batch in read_batches(source, progress)
        ]
        examples = _examples(source, batches)
        model = fit(examples)
        model.save(args.model)
        sizes = f"{len(examples.texts):,} texts, {len(model.classes_)} classes"
        notes = [f"Saved {args.model}: {args.method}, {sizes}"]
        if labelled:
            notes += _validate(args, model, fit, examples, batches)
    print(*notes, sep="\n", file=sys.stderr)


def _examples(source: Source, batches: list[Batch]) -> Batch:
    """All the batches as one, with one spelling for each class."""
    texts = [text for batch in batches for text in batch.texts]
    if not texts:
        raise source.error("holds no texts")
    given = [label for batch in batches for label in batch.labels]
    labels = unify_labels(given)
    if respelt := {f"{old} → {new}" for old, new in zip(given, labels, strict=True) if old != new}:
        source.warn(f"took labels that differ only in spelling for one: {listing(sorted(respelt))}")
    return Batch(texts, labels=labels, extras=[each for batch in batches for each in batch.extras])


def _validate(
    args: Namespace,
    model: BaseTextClassifier,
    fit: Callable[[Batch], BaseTextClassifier],
    examples: Batch,
    batches: list[Batch],
) -> list[str]:
    """Lines that give the held-out score, and say where the suspects went."""
    if model.held_out_ and not args.suspects:
        return [_score_line(*model.held_out_)]

    from pykernel.classify.held_out import FOLDS
    from pykernel.cli.held_out import held_out_predictions

    predictions = held_out_predictions(fit, examples, FOLDS if args.suspects else 1)
    labels = Classifier(model, args.jobs).respell(examples.labels)
    pairs = zip(predictions, labels, strict=True)
    right = [str(each[0]) == label for each, label in pairs if each]
    lines = [_score_line(sum(right), len(right))]
    if args.suspects:
        count = write_mistakes(args.suspects, batches, labels, predictions)
        lines.append(f"Saved {args.suspects}: {count:,} suspects")
    return lines


def _score_line(n_right: int, n_texts: int) -> str:
    if not n_texts:
        return "Held-out accuracy: too few different texts to tell"
    return f"Held-out accuracy: {n_right / n_texts:.3f} on {n_texts:,} texts"


def _model(args: Namespace) -> BaseTextClassifier:
    if args.fine and "emotion" not in args.method:
        raise ValueError("--fine is for the emotion methods")
    if args.keep_texts and args.method not in ("knn", "gis"):
        raise ValueError("--keep-texts is for the methods knn and gis")
    if args.method in METHODS:
        from pykernel.classify import TextClassifier

        if args.lexicon or args.paper:
            raise ValueError(f"--lexicon and --paper are for the methods {', '.join(SENTIMENT)}")
        return TextClassifier(method=args.method, keep_texts=args.keep_texts, n_jobs=args.jobs)

    from pykernel import sentiment

    estimator: Callable[..., BaseTextClassifier] = getattr(sentiment, SENTIMENT[args.method])
    model = estimator(load_lexicon(args), n_jobs=args.jobs)
    if args.paper:
        model.set_params(method="paper")
    if args.fine:
        model.set_params(fine=True)
    return model
