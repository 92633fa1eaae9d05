"""Show the emotions of one text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from pykernel.cli import options
from pykernel.cli.classifiers import Classifier
from pykernel.cli.lexicons import add_lexicon, load_lexicon
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.scores import columns_of

BAR = 24  # columns


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    add_lexicon(parser)
    parser.add_argument("--model", type=Path, metavar="PATH", help="a saved emotion model")
    parser.add_argument("--fine", action="store_true", help="21 categories, not 7 classes")
    parser.add_argument("--top", type=options.count, default=7, metavar="N", help="default: 7")
    parser.add_argument("--plot", type=Path, metavar="PATH", help="draw a chart, such as out.png")


def run(args: Namespace) -> None:
    from pykernel.sentiment.categories import both_names

    check_destination(args.plot, None, args.model, *args.lexicon)
    emotions = _model(args).explain(args.text, args.top)
    if args.plot:
        from pykernel.sentiment.chart import draw_emotions

        draw_emotions(emotions, args.plot, args.text)
    names = [both_names(each.name) for each in emotions]
    width = max(map(columns_of, names), default=0)
    lines = [
        f"{name}{' ' * (width - columns_of(name))}  {'█' * round(BAR * score):{BAR}} {score:.2f}  "
        + " ".join(dict.fromkeys(word.text for word in words[:5]))
        for name, (_, score, words) in zip(names, emotions, strict=True)
    ]
    with open_output(None) as file:
        write_text(file, "".join(line.rstrip() + "\n" for line in lines or ["none"]))


def _model(args: Namespace) -> Any:
    from pykernel.sentiment import BayesEmotion

    if args.model is None:
        return BayesEmotion(load_lexicon(args), fine=args.fine)
    if args.lexicon or args.fine:
        raise ValueError("a --model has its own lexicon and categories")
    classifier = Classifier(args.model, 1)
    if not classifier.is_emotional:
        raise ValueError(
            f"{args.model}: holds a {type(classifier.model).__name__}, not an emotion model"
        )
    return classifier.model
