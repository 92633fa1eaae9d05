"""Train a segmenter on sentences with spaces between their words, and save it."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from pykernel.cli import options
from pykernel.cli.output import check_destination
from pykernel.cli.progress import Progress
from pykernel.cli.segmenters import read_sentences, read_texts
from pykernel.segment import CRFSegmenter, HMMSegmenter, Segmenter


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    options.add_model(parser, "where to save the segmenter")
    parser.add_argument("--method", choices=("crf", "hmm"), default="crf", help="default: crf")
    parser.add_argument(
        "--raw", action="store_true", help="with hmm: learn from text that is not cut"
    )
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    source = options.source(args)
    check_destination(args.model, source)
    if args.raw and args.method != "hmm":
        raise ValueError("only --method hmm can learn from --raw text")
    segmenter: Segmenter
    with closing(Progress()) as progress:

        def report(iteration: int, _: float) -> None:
            progress("iterations", iteration)

        if args.raw:
            texts = [text for text in read_texts(source, progress) if text.strip()]
            if not texts:
                raise source.error("holds no text")
            segmenter = HMMSegmenter.train_raw(texts, progress=report)
        elif args.method == "hmm":
            segmenter = HMMSegmenter.train(read_sentences(source, progress))
        else:
            sentences = read_sentences(source, progress)
            segmenter = CRFSegmenter.train(sentences, n_jobs=args.jobs, progress=report)
    segmenter.save(args.model)
    print(f"Saved {args.model}: {args.method}", file=sys.stderr)
