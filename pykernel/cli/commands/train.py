"""Train a classifier, and save it."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from typing import Any

from pykernel.cli import options
from pykernel.cli.labels import unify_labels
from pykernel.cli.lexicons import add_lexicon, load_lexicon
from pykernel.cli.output import check_destination
from pykernel.cli.progress import Progress
from pykernel.cli.readers import read_batches
from pykernel.cli.readers.source import listing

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
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    labelled, extra = (
        args.method not in UNLABELLED,
        "title" if args.method == "hierarchical" else None,
    )
    source = options.source(args)._replace(labelled=labelled, extra=extra)
    check_destination(args.model, source, *args.lexicon)
    model = _model(args)
    texts: list[str] = []
    labels: list[str] = []
    titles: list[str] = []
    with closing(Progress()) as progress:
        for batch in read_batches(source, progress):
            texts += batch.texts
            labels += batch.labels
            titles += batch.extras
        if not texts:
            raise source.error("holds no texts")
        given: dict[str, Any] = {"progress": progress} if args.method in METHODS else {}
        if titles:
            given["titles"] = titles
        unified = unify_labels(labels)
        if respelt := {
            f"{old} → {new}" for old, new in zip(labels, unified, strict=True) if old != new
        }:
            source.warn(
                f"took labels that differ only in spelling for one: {listing(sorted(respelt))}"
            )
        try:
            model.fit(texts, unified if labelled else None, **given)
        except ValueError as error:
            raise source.error(str(error)) from error
    model.save(args.model)
    print(
        f"Saved {args.model}: {args.method}, {len(texts):,} texts, {len(model.classes_)} classes",
        file=sys.stderr,
    )


def _model(args: Namespace) -> Any:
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

    settings = ({"method": "paper"} if args.paper else {}) | ({"fine": True} if args.fine else {})
    return getattr(sentiment, SENTIMENT[args.method])(
        load_lexicon(args), n_jobs=args.jobs, **settings
    )
