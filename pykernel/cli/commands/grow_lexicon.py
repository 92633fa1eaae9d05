"""Add a field's own polar words to a lexicon, from its unlabelled texts."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from pykernel.cli import options
from pykernel.cli.lexicons import add_lexicon, load_lexicon
from pykernel.cli.output import check_destination, open_output, write_text
from pykernel.cli.progress import Progress
from pykernel.cli.segmenters import read_texts


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    add_lexicon(parser)
    parser.add_argument(
        "--output",
        type=Path,
        metavar="PATH",
        help="write the whole lexicon, as .csv, .tsv or .pk (default: print the new words)",
    )
    options.add_jobs(parser)


def run(args: Namespace) -> None:
    from pykernel.sentiment import Lexicon, grow_lexicon

    source = options.source(args)
    check_destination(args.output, source, *args.lexicon)
    if args.output and args.output.suffix.lower() not in (".csv", ".tsv", ".pk"):
        raise ValueError(f"{args.output}: a lexicon is written as .csv, .tsv or .pk")
    seeds = load_lexicon(args) or Lexicon.bundled()
    with closing(Progress()) as progress:
        grown = grow_lexicon(read_texts(source, progress), seeds, n_jobs=args.jobs)
    new = grown.entries[: len(grown) - len(seeds)]
    if args.output:
        grown.save(args.output)
        print(f"Saved {args.output}: {len(new):,} new words, then the seeds", file=sys.stderr)
        return
    with open_output(None) as file:
        sides = {1: "positive", -1: "negative"}
        write_text(file, "".join(f"{e.word}\t{sides[e.polarity]}\t{e.intensity:g}\n" for e in new))
