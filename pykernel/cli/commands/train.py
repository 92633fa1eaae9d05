"""Train a classifier, and save it."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from copy import copy
from pathlib import Path

import pykernel
from pykernel.classify.base import BaseTextClassifier
from pykernel.cli import options
from pykernel.cli.classifiers import Classifier
from pykernel.cli.input import read_batches
from pykernel.cli.input.source import Batch, Source
from pykernel.cli.labels import split_labels, unify_labels
from pykernel.cli.lexicons import add_lexicon, load_lexicon
from pykernel.cli.mistakes import check_mistakes_path, write_mistakes
from pykernel.cli.output import check_destination
from pykernel.cli.progress import Progress
from pykernel.cli.segmenters import read_texts
from pykernel.features import WordVectors
from pykernel.tables.cells import parse_number
from pykernel.tables.file import TableFile, listing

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
    options.add_label_separator(parser)
    parser.add_argument(
        "--class-weight", choices=["balanced"], help="find rare classes as readily as common ones"
    )
    parser.add_argument("--weight-column", metavar="NAME", help="how much each text counts")
    parser.add_argument(
        "--unlabelled", type=Path, metavar="FILE", help="more texts of the same kind, to learn from"
    )
    parser.add_argument(
        "--vectors",
        metavar="PATH",
        help="saved word vectors, a word2vec text file, or none (default: the bundled ones)",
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
    inputs = [*args.lexicon, args.unlabelled, args.vectors and Path(args.vectors)]
    check_destination(args.model, source, *(path for path in inputs if path and path.exists()))
    check_mistakes_path(args.suspects, source, args.model, *inputs)
    blank = _model(args)
    if blank.reads_titles:
        source = source._replace(extra="title")
    elif args.weight_column:
        source = source._replace(extra="weight", extra_column=args.weight_column)

    with closing(Progress()) as progress:
        unlabelled = None
        if args.unlabelled:
            unlabelled = list(read_texts(Source(TableFile(args.unlabelled)), progress))

        def fit(examples: Batch) -> BaseTextClassifier:
            given: dict[str, object] = {}
            if args.method in METHODS:
                given = {"progress": progress, "unlabelled": unlabelled}
            try:
                if args.weight_column:
                    given["sample_weight"] = [*map(_weight, examples.extras)]
                elif examples.extras:
                    given["titles"] = examples.extras
                return copy(blank).fit(examples.texts, lists or examples.labels or None, **given)
            except ValueError as error:
                raise source.error(str(error)) from error

        # Only the suspects need the rows' other cells.
        batches = [
            batch if args.suspects else batch._replace(cells=None)
            for batch in read_batches(source, progress)
        ]
        examples, lists = _examples(source, batches, args.label_separator)
        if lists and (args.suspects or args.method != "linear"):
            raise source.error("several labels a text need the method linear, and no --suspects")
        model = fit(examples)
        model.save(args.model)
        sizes = f"{len(examples.texts):,} texts, {len(model.classes_)} classes"
        notes = [f"Saved {args.model}: {args.method}, {sizes}"]
        if labelled:
            notes += _validate(args, model, fit, examples, batches)
    print(*notes, sep="\n", file=sys.stderr)


def _examples(
    source: Source, batches: list[Batch], separator: str | None
) -> tuple[Batch, list[list[str]] | None]:
    """All the batches as one, with one spelling for each class; and each text's labels, if some
    have several."""
    texts = [text for batch in batches for text in batch.texts]
    if not texts:
        raise source.error("holds no texts")
    given = [label for batch in batches for label in batch.labels]
    labels = unify_labels(given)
    if respelt := {f"{old} → {new}" for old, new in zip(given, labels, strict=True) if old != new}:
        source.warn(f"took labels that differ only in spelling for one: {listing(sorted(respelt))}")
    try:
        lists = split_labels(labels, separator)
    except ValueError as error:
        raise source.error(str(error)) from None
    if lists and separator is None:
        cell = next(cell for cell, parts in zip(labels, lists, strict=True) if [cell] != parts)
        source.warn(f"took {cell!r} and its like for several labels, unlike --label-separator ''")
    extras = [each for batch in batches for each in batch.extras]
    return Batch(texts, labels=labels, extras=extras), lists


def _weight(cell: str) -> float:
    weight = parse_number(cell, "")
    if weight is None or weight < 0:
        raise ValueError(f"the weight {cell!r} is not a number of at least 0")
    return weight


def _vectors(given: str | None) -> str | WordVectors | None:
    if given is None:
        return "auto"
    if given.lower() == "none":
        return None
    vectors = pykernel.load(given) if given.endswith(".pk") else WordVectors.read(given)
    if not isinstance(vectors, WordVectors):
        raise ValueError(f"{given}: holds a {type(vectors).__name__}, not word vectors")
    return vectors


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
        return TextClassifier(
            method=args.method,
            vectors=_vectors(args.vectors),
            class_weight=args.class_weight,
            keep_texts=args.keep_texts,
            n_jobs=args.jobs,
        )
    if args.class_weight or args.weight_column or args.unlabelled or args.vectors:
        names = "--class-weight, --weight-column, --unlabelled and --vectors"
        raise ValueError(f"{names} are not for the sentiment methods")

    from pykernel import sentiment

    estimator: Callable[..., BaseTextClassifier] = getattr(sentiment, SENTIMENT[args.method])
    model = estimator(load_lexicon(args), n_jobs=args.jobs)
    if args.paper:
        model.set_params(method="paper")
    if args.fine:
        model.set_params(fine=True)
    return model
