"""Lexicons, as the commands use them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import pykernel
from pykernel.cli import options

if TYPE_CHECKING:
    from pykernel.sentiment import Lexicon


def add_lexicon(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--lexicon",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a file or a folder; may be given again (default: the bundled lexicon)",
    )
    parser.add_argument("--lexicon-encoding", type=options.encoding, metavar="NAME")
    parser.add_argument(
        "--lexicon-kind",
        metavar="KIND",
        help="what a list holds, if its name does not say: positive, negative, negator, ...",
    )


def load_lexicon(args: Namespace) -> Lexicon | None:
    from pykernel.sentiment import Lexicon

    merged = None
    for path in args.lexicon:
        found = (
            pykernel.load(path)
            if path.suffix == ".pk"
            else Lexicon.read(path, args.lexicon_encoding, kind=args.lexicon_kind)
        )
        if not isinstance(found, Lexicon):
            raise ValueError(f"{path}: holds a {type(found).__name__}, not a lexicon")
        merged = found if merged is None else merged + found
    return merged
