"""Label each text of a file with its emotion, or show the emotions of one text."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pykernel.cli import options
from pykernel.cli.answering import label_texts
from pykernel.cli.classifiers import Classifier
from pykernel.cli.lexicons import add_lexicon, load_lexicon
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.scores import columns_of
from pykernel.tables.file import COMPRESSIONS, FORMATS

if TYPE_CHECKING:
    from pykernel.sentiment import PretrainedEmotion
    from pykernel.sentiment.emotion.base import BaseEmotionClassifier

BAR = 24  # columns
SUFFIXES = (*(f".{name}" for name in FORMATS), *COMPRESSIONS)  # of a mistyped file, not of a text


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser, takes_text=True)
    add_lexicon(parser)
    parser.add_argument("--model", type=Path, metavar="PATH", help="a saved emotion model")
    parser.add_argument("--fine", action="store_true", help="21 categories, not 7 classes")
    parser.add_argument("--top", type=options.count, default=7, metavar="N", help="default: 7")
    parser.add_argument("--plot", type=Path, metavar="PATH", help="draw a chart, such as out.png")
    options.add_output(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    # Unlike Path's, this takes a text that is too long to be a name.
    if args.file == "-" or os.path.lexists(args.file):
        if args.plot:
            raise ValueError("--plot draws one text, not a file")
        check_destination(args.output, None, *args.lexicon)
        label_texts(args, Classifier(_model(args), args.jobs).predict)
    elif args.output:
        raise ValueError(f"{args.file}: no such file, and --output is for a file's texts")
    elif args.file.lower().endswith(SUFFIXES):
        raise ValueError(f"{args.file}: no such file")
    else:
        _show(args, args.file)


def _show(args: Namespace, text: str) -> None:
    from pykernel.sentiment.lexicon.categories import both_names

    check_destination(args.plot, None, args.model, *args.lexicon)
    emotions = _model(args).explain(text, args.top)
    if args.plot:
        from pykernel.sentiment.emotion.chart import draw_emotions

        draw_emotions(emotions, args.plot, text)
    names = [both_names(each.name) for each in emotions]
    width = max(map(columns_of, names), default=0)
    lines = [
        f"{name}{' ' * (width - columns_of(name))}  {'█' * round(BAR * score):{BAR}} {score:.2f}  "
        + " ".join(dict.fromkeys(word.text for word in words[:5]))
        for name, (_, score, words) in zip(names, emotions, strict=True)
    ]
    with open_output(None) as file:
        write_text(file, "".join(line.rstrip() + "\n" for line in lines or ["none"]))


def _model(args: Namespace) -> BaseEmotionClassifier | PretrainedEmotion:
    from pykernel.sentiment import BayesEmotion, PretrainedEmotion
    from pykernel.sentiment.emotion.base import BaseEmotionClassifier

    if not (args.model or args.lexicon or args.fine):
        return PretrainedEmotion()
    if args.model is None:
        return BayesEmotion(load_lexicon(args), fine=args.fine)
    if args.lexicon or args.fine:
        raise ValueError("a --model has its own lexicon and categories")
    model = Classifier.load(args.model, 1).model
    if not isinstance(model, BaseEmotionClassifier | PretrainedEmotion):
        raise ValueError(f"{args.model}: holds a {type(model).__name__}, not an emotion model")
    return model
